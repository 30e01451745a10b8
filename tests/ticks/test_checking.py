"""What `playhall check` makes of games that move by themselves."""

import pytest

from playhall import Actions, Command, Context, Finished, Game, Room, Started, State
from playhall.testing import Checks
from playhall.testing.checker.budget import check
from tests.ticks import forgetful, rink


class Ball(State):
    x: int = 0
    speed: int = 0
    due: float | None = None


class Serve(Command):
    pass


def pong(loop, sample_seconds=None, served=False):
    game = Game("pong", seats=1)
    ball = game.common(Ball, transient=True, sample_seconds=sample_seconds)

    def fly(room: Room) -> Actions:
        if speed := room[ball].speed:
            yield ball.set(Ball(room[ball].x + speed, speed, room.now + 0.1))

    game.tick(hz=10)(fly) if loop == "tick" else game.timer(lambda room: room[ball].due)(fly)

    @game.on
    def begin(room: Room, action: Started) -> Actions:
        yield ball.set(Ball(0, 1, room.now))

    @game.command
    def serve(room: Context, command: Serve) -> Actions:
        if served:
            yield ball.set(Ball(0, 1, room.now))

    return game


@pytest.mark.parametrize("loop", ["timer", "tick"])
def test_a_game_that_a_restart_freezes_is_reported_with_the_remedy(loop):
    (problem,) = check(Checks(pong(loop)), games=20, moves=40).problems
    assert problem.kind == "frozen" and "`ball`" in problem.message and "sample_seconds" in problem.message
    assert len(problem.steps) == 3 and problem.steps[-1] == "room.restart()"


@pytest.mark.parametrize(
    "game", [pong("timer", 1), pong("tick", 1), pong("tick", served=True), rink.make(sample_seconds=None)[0]]
)
def test_one_that_resumes_or_can_be_served_again_is_not(game):
    assert check(Checks(game), games=20, moves=40).problems == []


def test_a_far_deadline_is_reached_without_running_every_step():
    game, steps = Game("long", seats=1), []

    @game.tick(hz=60)
    def tick(room: Room) -> None:
        steps.append(room.now)

    @game.timer(lambda room: 3600.0)
    def end(room: Room) -> Actions:
        yield Finished()

    report = check(Checks(game), games=3, moves=30)
    assert report.problems == [] and report.finished and 0 < len(steps) < 60 * 3600


def test_a_set_that_a_tick_does_not_yield_is_reported():
    (problem,) = check(Checks(forgetful.game), games=1, moves=5).problems
    assert "Write `yield dot.set(...)`" in problem.message
