"""The checker plays by legal moves, proves their list, and looks for secrets in what is derived."""

from collections.abc import Iterable
from typing import Annotated

import pytest

import playhall
from playhall import Action, Command, Meta, PlayerView, Reader, State, replace, require
from playhall.testing import Checks
from playhall.testing.checker.budget import check
from tests.core import fog


class Ladder(State):
    rung: int = 0


class Trap(State):
    under: int = 0


class Hint(State):
    low: bool = False


class Climb(Command):
    to: Annotated[int, Meta(ge=0, le=900)]


class Chant(Command):
    word: str


class Climbed(Action):
    to: int


class Hidden(Action):
    under: int


def make(fault=None, moves="listed"):
    """A ladder whose next rung is 37 further, which random numbers do not find."""
    game = playhall.Game("ladder", seats=2)
    ladder, trap = game.common(Ladder), game.server(Trap)

    @ladder.reducer
    def rise(state: Ladder, action: Climbed) -> Ladder:
        return replace(state, rung=action.to)

    @trap.reducer
    def hide(state: Trap, action: Hidden) -> Trap:
        return Trap(action.under)

    @game.on
    def set_trap(room, action: playhall.Started):
        yield Hidden(room.random.randrange(500, 900))

    @game.command
    def climb(room, command: Climb):
        rung = room[ladder].rung
        slips = fault == "accepts more" and rung == 111 and command.to == 37
        slips |= fault == "tells" and command.to == room[trap].under
        require(command.to == rung + 37 or slips, "too_far", "Take the next rung.")
        require(fault != "refuses" or rung != 74, "rotten", "That rung is rotten.")
        yield Climbed(command.to)
        if command.to > 200:
            yield playhall.Finished((room.player,))

    @game.command
    def chant(room, command: Chant):
        require(command.word == f"rung {room[ladder].rung}" or fault == "any word", "wrong", "Not that.")

    if moves == "tried":
        game.moves(Climb)
    elif moves == "listed":

        @game.moves
        def listed(view: PlayerView) -> Iterable[Climb | Chant]:
            yield from (Climb(view[ladder].rung + 37), Chant(f"rung {view[ladder].rung}"))
            if fault == "out of bounds":
                yield Climb(901)

    if fault == "hints":

        @game.derived
        def hint(room: Reader, player) -> Hint:
            return Hint(room[trap].under < 700)

    checks = Checks(game)
    if fault in ("tells", "hints"):
        checks.secret(Hidden, "under")
    return checks


@pytest.mark.parametrize("moves", ["listed", "tried", None])
def test_it_plays_by_the_legal_moves(moves):
    report = check(make(moves=moves), games=4, moves=40)
    assert (report.problems, report.finished > 1) == ([], True)


def test_a_sound_game_with_derived_slices_passes():
    report = check(Checks(fog.game), games=10, moves=60)
    assert (report.problems, report.never_accepted) == ([], [])


@pytest.mark.parametrize(
    ("fault", "moves", "kind", "says", "last_step"),
    [
        ("refuses", "listed", "listed", "refused as rotten", "send(Climb(to=111))"),
        ("out of bounds", "listed", "exception", "playhall_moves.Climb[1].to", "join("),
        ("accepts more", "listed", "unlisted", "`Climb(to=37)` is accepted", "send(Climb(to=37))"),
        ("any word", "listed", "unlisted", "`Chant(", "send(Chant("),
        ("tells", "tried", "leak", "legal moves give Hidden.under away", "# The secret"),
        ("tells", None, "leak", "legal moves give Hidden.under away", "# The secret"),
        ("hints", "listed", "leak", '"low"', "# The secret"),
    ],
)
def test_a_mistake_is_found_and_shortened(fault, moves, kind, says, last_step):
    found = (check(make(fault, moves), games=1, seed=seed, moves=12).problems for seed in range(30))
    problem = next(filter(None, found))[0]
    assert (problem.kind, says in problem.message, last_step in problem.steps[-1]) == (kind, True, True), (
        problem
    )
    assert len(problem.steps) <= 9 and str(problem)


class Step(Command):
    by: Annotated[int, Meta(ge=1, le=2)]


class Resign(Command): ...


@pytest.mark.parametrize("declared", [True, False])
def test_a_command_that_ends_the_game_does_not_hide_the_late_game(declared):
    game = playhall.Game("stairs", seats=2)
    ladder = game.common(Ladder)

    @ladder.reducer
    def rise(state: Ladder, action: Climbed) -> Ladder:
        return Ladder(action.to)

    @game.on
    def begin(room, action: playhall.Started):
        yield Climbed(0)

    @game.command
    def step(room, command: Step):
        assert room[ladder].rung < 60, "The top is missing."
        yield Climbed(room[ladder].rung + command.by)

    @game.command
    def resign(room, command: Resign):
        yield playhall.Finished(())

    if declared:
        game.moves(Step)
    report = check(Checks(game), games=12, moves=100)
    assert ["The top is missing" in problem.message for problem in report.problems] == [True]
    assert report.never_accepted == []
