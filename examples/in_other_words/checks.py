from game import WORDS, TurnEnded, WordDealt, game, secret_word

from playhall import Context
from playhall.social import Say
from playhall.testing import Checks

checks = Checks(game)

# Everyone is meant to learn how long the word is, and nothing else.
checks.secret(WordDealt, "word", until=TurnEnded, hint=lambda room, dealt: len(dealt.word))


@checks.move
def guess(room: Context) -> Say:
    right = secret_word(room) and room.random.random() < 0.3
    return Say(secret_word(room) if right else room.random.choice(WORDS))
