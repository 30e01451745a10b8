import shutil

from playhall import *

shutil.copy(ROOT / "tests/docs/games/cards.py", "game.py")
example("checks = Checks(")
example("def test_", instead={"assert_checks(checks)": "assert_checks(checks, games=5)"})
test_the_checker_finds_nothing()
del test_the_checker_finds_nothing

game = Game("secrets", seats=2)


class Choose(Command):
    sign: int


@game.command
def choose(room: Context, command: Choose) -> Actions:
    yield Compared()


@game.action
class Compared(Action): ...


@game.action
class WordPicked(Action):
    team: str
    word: str


@game.action
class Cast(Action):
    player: PlayerId
    role: str


Guessed, TurnEnded, WordDealt = Compared, Compared, WordPicked
checks = Checks(game)
example("Choose")
