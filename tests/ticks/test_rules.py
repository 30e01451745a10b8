"""Ticks, inputs, the past and samples, in a test room."""

import json

import pytest

from playhall import Actions, AddBot, Command, Context, DeclarationError, Game, Refused, Room, State
from playhall.core.declare.codec import encode
from playhall.core.run.entries import read_entry
from playhall.replays.changes import Comparison, record, replaying_machine
from playhall.testing import GameFault, TestRoom
from tests.ticks import gliding
from tests.ticks.rink import Dot, End, Puck, Push, make


def test_a_tick_needs_nothing_else_declared_and_runs_only_while_someone_plays():
    game = Game("dot", seats=2)
    dot = game.common(Dot, transient=True)

    @game.tick(hz=60, send_hz=30)
    def tick(room: Room) -> Actions:
        yield dot.set(Dot(room[dot].steps + 1))

    room = TestRoom(game)
    ann = room.join("ann")
    room.advance(1)
    assert room[dot].steps == 0
    bob = room.join("bob")
    entries = len(room.log)
    room.advance(1)
    assert ann.state["dot"] == {"steps": 60} and len(room.log) == entries
    ann.disconnect()
    room.step(2)
    bob.disconnect()
    room.advance(1)
    assert room[dot].steps == 62
    ann.connect()
    room.restart()
    room.step(3)
    assert ann.state["dot"] == {"steps": 3}


def test_a_stall_is_caught_up_by_a_few_steps_and_the_end_stops_them():
    game, dot, *_ = make()
    room = TestRoom(game)
    ann = room.join("ann")
    room.advance(10, stalled=True)
    assert room[dot].steps == 5
    ann.send(End())
    room.advance(1)
    assert room[dot].steps == 5 and room.machine.stepper.due is None


def test_each_step_consumes_one_input_so_sending_more_gains_nothing():
    game, _, puck, _ = make()
    room = TestRoom(game)
    ann, bob = room.join("ann"), room.join("bob")
    bob.steer(Push(1))
    for _ in range(20):
        for _ in range(10):
            ann.send(Push(1))
        room.step()
    assert ann[puck] == bob[puck] == Puck(20.0, 20)
    assert ann.state["playhall_input"]["waiting"] == 29
    with pytest.raises(Refused, match="bad_arguments"):
        ann.send_json("Push", {"dx": 5})


@pytest.mark.parametrize(
    ("missing", "soon", "later"),
    [
        ("wait", Puck(1, 1), Puck(1, 15)),
        ("repeat", Puck(5, 5), Puck(16, 30)),
        ("blank", Puck(1, 5), Puck(1, 30)),
    ],
)
def test_the_rule_for_a_step_without_an_input(missing, soon, later):
    game, _, puck, _ = make(missing)
    room = TestRoom(game)
    ann = room.join("ann")
    ann.send(Push(1))
    room.step(5)
    assert ann[puck] == soon
    room.step(25)
    assert ann[puck] == later


@pytest.mark.parametrize(("lag_seconds", "steps_back"), [(0, 0), (0.2, 12), (30, 30), (-5, 0)])
def test_a_handler_reads_what_a_player_saw_up_to_the_limit(lag_seconds, steps_back):
    game, _, _, marks = make(send_hz=60)
    room = TestRoom(game)
    ann = room.join("ann")
    room.step(99)
    ann.steer(Push(mark=True), lag_seconds=lag_seconds)
    room.step()
    assert room[marks].dots == (100 - steps_back,)


def test_a_bot_steers_from_its_own_view():
    game, _, puck, _ = make()
    room = TestRoom(game)
    room.join("ann").send(AddBot("homing"))
    room.advance(2)
    assert 30 <= room[puck, room.seats[1]].x <= 36


def test_a_fork_steps_by_itself():
    game, dot, puck, _ = make()
    room = TestRoom(game)
    room.join("ann").send(Push(1))
    twin = room.fork()
    twin.step(3)
    room.step(1)
    assert (room[dot].steps, twin[dot].steps) == (1, 3)
    assert room[puck, "ann"].x == twin[puck, "ann"].x == 1


def test_a_restart_resumes_from_the_last_sample_by_log_snapshot_or_roll_over():
    game, dot, puck, _ = make()
    room = TestRoom(game)
    room.join("ann").steer(Push(1))
    entries = len(room.log)
    room.advance(3.5)
    assert len(room.log) == entries + 3
    restored, rolled = replaying_machine(game), replaying_machine(game)
    restored.restore(encode(room.machine.snapshot()))
    rolled.replay(read_entry(room.machine.fork().roll_over()))
    room.restart()
    assert 150 <= room[dot].steps == room[puck, "ann"].x < 210
    assert restored.state["dot"] == rolled.state["dot"] == room[dot]


def test_a_stored_action_is_logged_with_the_sample_of_its_step():
    game, dot, _, marks = make()
    room = TestRoom(game)
    ann = room.join("ann")
    room.step(9)
    ann.send(Push(mark=True))
    room.step(5)
    room.restart()
    assert room[marks].dots == (10,) and room[dot].steps == 10
    recorder, comparison = replaying_machine(game), Comparison(replaying_machine(game))
    for entry in map(read_entry, room.log):
        assert comparison.follow(entry, record(recorder, entry)) is None


def test_a_game_ends_with_a_sample_so_its_replay_reaches_the_last_step():
    game, dot, *_ = make()
    room = TestRoom(game)
    ann = room.join("ann")
    room.step(10)
    ann.send(End())
    assert room.verify_replay().state["dot"] == room[dot] == Dot(10)


def test_a_sample_that_no_longer_fits_is_passed_over():
    game, dot, puck, _ = make()
    room = TestRoom(game)
    room.join("ann").steer(Push(1))
    room.advance(1.5)
    entry = json.loads(room.log[-1])
    entry["samples"] |= {"dot": {"steps": "many"}, "gone": {}}
    room.log[-1] = json.dumps(entry).encode()
    room.restart()
    assert room[dot] == Dot() and room[puck, "ann"].x > 50


class Poke(Command):
    pass


@pytest.mark.parametrize(
    ("transient", "value", "remedy"),
    [(False, Dot(1), "transient=True"), (True, Puck(), "takes a Dot"), (True, Dot(0.5), "does not match")],
)
def test_a_wrong_use_of_set_names_its_remedy(transient, value, remedy):
    game = Game("dot", seats=1)
    dot = game.common(Dot, transient=transient)

    @game.command
    def poke(room: Context, command: Poke) -> Actions:
        yield dot.set(value)

    with pytest.raises(GameFault, match=remedy):
        TestRoom(game).join("ann").send(Poke())


class Needy(Command):
    dx: int


class Deep(State):
    at: tuple[float, float] = (0, 0)


@pytest.mark.parametrize(
    ("declare", "remedy"),
    [
        (lambda game: game.tick(hz=0)(lambda room: None), "from 1 to 120"),
        (lambda game: game.tick(hz=20, send_hz=30)(lambda room: None), "`send_hz`"),
        (lambda game: game.tick(60), "hz=30"),
        (lambda game: game.inputs(Needy), "a default"),
        (lambda game: game.inputs(Push, missing="last"), '"repeat"'),
        (lambda game: game.common(Dot, sample_seconds=1), "transient=True"),
        (lambda game: game.inputs(Push).predict(game.private(Puck), gliding.step), "transient=True"),
        (lambda game: game.inputs(Push).predict(game.private(Deep, transient=True), gliding.step), "Deep.at"),
        (
            lambda game: game.inputs(Push).predict(game.private(Puck, transient=True), lambda a, b, c: 0),
            "def",
        ),
    ],
)
def test_a_bad_declaration_is_refused_at_import(declare, remedy):
    with pytest.raises(DeclarationError, match=remedy):
        declare(Game("bad", seats=1))
