"""Forks go on by themselves, and running a command is apart from telling viewers of it."""

from random import Random

import pytest

import playhall
from playhall import Action, Command, Context, Refused, State, replace
from playhall.core.replicate import replication
from playhall.testing import TestRoom

game = playhall.Game("forking", seats=2)


class Pot(State):
    total: int = 0
    deadline: float | None = None
    note: str = ""


class Pointer(State):
    at: int = 0


class Roll(Command):
    spoil: bool = False


class Point(Command):
    at: int


class Rolled(Action):
    pips: int
    deadline: float | None
    spoil: bool = False


class Pointed(Action):
    at: int


pot, pointer = game.common(Pot), game.common(Pointer, transient=True)


@pot.reducer
def add(state: Pot, action: Rolled) -> Pot:
    return Pot(state.total + action.pips, action.deadline, object() if action.spoil else "")


@pointer.reducer
def follow(state: Pointer, action: Pointed) -> Pointer:
    return replace(state, at=action.at)


@game.command
def roll(room: Context, command: Roll):
    yield Rolled(room.random.randint(1, 10**9), room.now + 10, command.spoil)


@game.command(transient=True)
def point(room: Context, command: Point):
    yield Pointed(command.at)


@game.timer(lambda room: room[pot].deadline)
def empty(room):
    yield Rolled(-room[pot].total, None)


@game.bot("keen", when=lambda view: True)
def keen(view):
    return None


@pytest.fixture
def room():
    room = TestRoom(game, careful=False)
    room.join("ann"), room.join("bob")
    return room


def test_a_fork_of_a_test_room_has_its_own_players_clock_and_log(room):
    room.players["ann"].send(Roll())
    total, log, received = room[pot].total, list(room.log), bytes(room.players["bob"].received)
    fork = room.fork()
    fork.players["ann"].send(Roll())
    fork.restart()
    fork.players["ann"].send(Roll())
    fork.advance(10)
    fork.verify_clients()
    assert (fork[pot].total, fork.now) == (0, 10)
    assert fork.players["bob"].received.startswith(received)
    assert (room[pot].total, room.now, room.log, room.players["bob"].received) == (total, 0, log, received)
    assert room.machine.agenda.deadline == 10


def test_a_test_room_and_its_fork_have_the_same_chance_to_come(room):
    fork = room.fork()
    for each in (fork, room):
        each.players["ann"].send(Roll())
    assert fork[pot] == room[pot]


def test_a_fork_of_a_machine_encodes_nothing_for_viewers(room, monkeypatch):
    monkeypatch.setattr(replication, "encode", pytest.fail)
    fork = room.machine.fork()
    assert fork.command("ann", None, None, "Roll", b"{}", 0).updates.to("ann") is None
    fork.command("ann", None, None, "Point", b'{"at":3}', 0)
    assert fork.state["pot"].total > 0 and fork.view("ann")["pointer"] == Pointer(3)
    assert not fork.needs_tick
    assert (room[pot], room[pointer], room.machine.agenda.deadline) == (Pot(), Pointer(), None)


def test_a_fork_of_a_machine_neither_uses_nor_foretells_the_chance_of_its_room(room):
    before = room.machine.random.getstate()
    fork = room.machine.fork()
    fork.command("ann", None, None, "Roll", b"{}", 0)
    assert room.machine.random.getstate() == before
    room.players["ann"].send(Roll())
    assert fork.state["pot"] != room[pot]


def test_a_fork_draws_from_the_chance_that_it_is_given(room):
    fork = room.machine.fork(Random(5))
    fork.command("ann", None, None, "Roll", b"{}", 0)
    assert fork.state["pot"].total == Random(5).randint(1, 10**9)


def test_a_fork_of_a_machine_prepares_no_turns_for_bots():
    room = TestRoom(game, run_jobs=False)
    room.join("ann").send(playhall.AddBot("keen"))
    fork = room.machine.fork()
    fork.command("ann", None, None, "Roll", b"{}", 0)
    assert room.machine.agenda.work and room.fork().machine.agenda.work and not fork.agenda.work


def test_a_value_that_cannot_be_sent_refuses_the_command_and_changes_nothing(room):
    reports = []
    room.machine.report = lambda message, error: reports.append(error)
    state, seq = room.machine.state, room.machine.seq
    with pytest.raises(Refused, match="game_error"):
        room.players["ann"].send(Roll(spoil=True))
    assert (room.machine.state, room.machine.seq, room.machine.agenda.deadline) == (state, seq, None)
    assert "cannot be stored or sent" in str(reports)
