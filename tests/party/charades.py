"""A small party game with a secret of each kind, which can be made with one deliberate fault."""

from playhall import Action, Game, PlayerId, PlayerView, Reader, Started, State, require, to
from playhall.social import Chat, Polls, Say, Scores
from playhall.testing import Checks

WORDS = ("otter", "zebra", "koala", "llama", "yak", "emu", "gnu", "bison", "ferret", "walrus")


class Dealt(Action):
    player: PlayerId
    word: str


class Solved(Action):
    by: PlayerId


class Whispered(Action):
    text: str


class Card(State):
    word: str = ""


class Answer(State):
    word: str = ""


class Clue(State):
    text: str = ""


class Place(State):
    on_display: bool = False
    player: str = ""


def make(fault=None, **options):
    game = Game("charades", **{"seats": (2, 4), "start": "ready", "party": True, "rematch": True} | options)
    game.chat, game.scores = Chat(game), Scores(game)
    Polls(game.chat)
    game.card, answer = game.private(Card), game.server(Answer)

    @game.card.reducer
    def take(state, action: Dealt):
        return Card(action.word)

    @answer.reducer
    def keep(state, action: Dealt | Solved):
        return Answer(getattr(action, "word", ""))

    @game.on
    def deal(room, action: Started):
        yield Dealt(room.seats[0], room.random.choice(WORDS))
        if fault == "addressed to the display":
            yield Dealt("$display", room[answer].word)
            yield to("$display", Whispered(room[answer].word))

    @game.on
    def listen(room, action: Whispered):
        yield from ()

    @game.derived
    def clue(room: Reader) -> Clue:
        word = room[answer].word
        return Clue(word[:1] + "_" * len(word[1:]) if fault == "first letter" else "_" * len(word))

    @game.derived
    def place(view: PlayerView) -> Place:
        return Place(view.on_display, view.player)

    if fault == "shown to nobody":

        @game.derived
        def caption(room: Reader, player: PlayerId | None) -> Caption:
            return Caption(room[answer].word if player is None else "")

    @game.chat.intercept
    def judge(room, text):
        if text == room[answer].word:
            require(room[game.card, room.player].word != text, "gave_it_away", "Act it out.")
            yield Solved(room.player)
            yield game.scores.award(room, room.player, 1)

    return game


class Caption(State):
    text: str = ""


def checks_of(game, **options):
    checks = Checks(game)
    checks.secret(Dealt, "word", until=Solved, **options)
    checks.move(lambda room: Say("a guess"))
    return checks


game = make()
