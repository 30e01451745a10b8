"""Transient slices in the room's state machine, with the smallest game that has each kind."""

import json
from random import Random

import pytest

import playhall
from playhall import ALL, Action, Command, Context, DeclarationError, Refused, State, require, to
from playhall.core.declare.codec import encode, to_json
from playhall.core.members.membership import Connect, CreateRoom, Profile
from playhall.core.replicate import replication
from playhall.core.replicate.patch import apply_patch
from playhall.core.run.entries import read_entry
from playhall.core.run.machine import Machine

game = playhall.Game("cursors", seats=(1, 9), late_join=True)


class Cursors(State):
    at: dict[str, int] = {}


class Hover(State):
    over: int = 0


class Heat(State):
    moves: int = 0


class Marks(State):
    cells: tuple[int, ...] = ()


class Point(Command):
    x: int
    mark: bool = False
    wave: bool = False


class Peek(Command):
    over: int


class Pointed(Action):
    player: str
    x: int


class Hovered(Action):
    player: str
    over: int


class Marked(Action):
    x: int


cursors = game.common(Cursors, transient=True)
hover = game.private(Hover, transient=True)
heat = game.server(Heat, transient=True)
marks = game.common(Marks)


@cursors.reducer
def follow(state: Cursors, action: Pointed):
    return Cursors(state.at | {action.player: action.x})


@heat.reducer
def warm(state: Heat, action: Pointed):
    return Heat(state.moves + 1)


@hover.reducer
def note_hover(state: Hover, action: Hovered):
    return Hover(action.over)


@marks.reducer
def note_mark(state: Marks, action: Marked):
    return Marks((*state.cells, action.x))


@game.command(transient=True)
def point(room: Context, command: Point):
    pointed = Pointed(room.player, command.x)
    yield to(ALL, pointed) if command.wave else pointed
    if command.mark:
        yield Marked(command.x)
    require(command.x >= 0, "off_board", "That is off the board.")


@game.command(transient=True)
def peek(room: Context, command: Peek):
    yield Hovered(room.player, command.over)


class Table:
    def __init__(self, players=("ada", "bo")):
        self.machine = new_machine()
        self.log = [self.machine.server_command(CreateRoom(), 0).entry]
        self.log += [self.machine.server_command(Connect(Profile(player)), 0).entry for player in players]

    def send(self, player, command, command_id=None):
        return self.machine.command(player, "tab", command_id, type(command).__name__, encode(command), 1)

    def tick(self, viewer="bo"):
        update = self.machine.tick(2).updates.to(viewer)
        return update and json.loads(update)


def new_machine():
    return Machine(
        game, Random(0), lambda message, error: pytest.fail(f"{message}: {error}"), check_purity=True
    )


def test_changes_wait_for_the_tick_which_holds_only_the_latest():
    table = Table()
    for player, x in [("ada", 1), ("bo", 5), ("ada", 2), ("ada", 3)]:
        assert table.send(player, Point(x)).updates.to("bo") is None
    patch = [[["cursors", "at", "ada"], 3], [["cursors", "at", "bo"], 5]]
    assert table.tick() == {"t": "update", "at": 2, "actions": [], "patch": patch}


def test_a_tick_is_encoded_once_for_the_whole_room(monkeypatch):
    players = [f"player{number}" for number in range(9)]
    table, encoded = Table(players), []
    monkeypatch.setattr(replication, "encode", lambda update: encoded.append(encode(update)) or encoded[-1])
    for player in players:
        table.send(player, Point(1))
    step = table.machine.tick(2)
    assert len(encoded) == 1
    assert all(step.updates.to(player) is encoded[0] for player in players)


def test_nothing_is_logged_or_kept_in_a_snapshot():
    table = Table()
    seq = table.machine.seq
    assert table.send("ada", Point(7)).entry is None
    assert table.machine.tick(2).entry is None
    assert table.machine.seq == seq
    restored = new_machine()
    restored.restore(encode(table.machine.snapshot()))
    assert restored.state["cursors"] == Cursors()


def test_an_idle_room_needs_no_tick():
    table = Table()
    assert not table.machine.needs_tick
    table.send("ada", Point(1))
    assert table.machine.needs_tick
    table.tick()
    assert not table.machine.needs_tick


def test_a_change_that_is_undone_within_a_tick_sends_nothing():
    table = Table()
    table.send("ada", Point(1))
    table.tick()
    table.send("ada", Point(2))
    table.send("ada", Point(1))
    assert table.tick() is None


def test_a_stored_action_from_a_transient_command_is_logged_and_sent_at_once():
    table = Table()
    step = table.send("ada", Point(4, mark=True))
    assert json.loads(step.updates.to("bo"))["actions"] == [{"name": "Marked", "args": {"x": 4}}]
    replayed = new_machine()
    for entry in [*table.log, step.entry]:
        replayed.replay(read_entry(entry))
    assert (replayed.state["marks"], replayed.state["cursors"]) == (Marks((4,)), Cursors())


def test_a_refusal_takes_back_both_kinds_of_change():
    table = Table()
    with pytest.raises(Refused, match="off_board"):
        table.send("ada", Point(-1, mark=True))
    assert (table.machine.state["marks"], table.machine.state["cursors"]) == (Marks(), Cursors())
    assert not table.machine.needs_tick


def test_the_id_of_a_transient_command_is_not_remembered():
    table = Table()
    table.send("ada", Point(1, mark=True), command_id=1)
    table.send("ada", Point(2, mark=True), command_id=1)
    assert table.machine.state["marks"] == Marks((1, 2))


def test_someone_who_arrives_between_ticks_ends_up_with_the_same_state():
    table = Table()
    table.send("ada", Point(1))
    table.tick()
    table.send("ada", Point(2))
    table.send("bo", Point(9))
    table.machine.server_command(Connect(Profile("cy")), 1)
    welcome = to_json(table.machine.view("cy"))
    table.send("ada", Point(1))
    assert apply_patch(welcome, table.tick("cy")["patch"])["cursors"] == {"at": {"ada": 1, "bo": 9}}


def test_private_and_server_slices_stay_secret_in_a_tick():
    table = Table()
    table.send("ada", Peek(987654))
    table.send("ada", Point(1))
    step = table.machine.tick(2)
    assert b"987654" in step.updates.to("ada")
    assert json.loads(step.updates.to("bo"))["patch"] == [[["cursors", "at", "ada"], 1]]
    assert b"heat" not in step.updates.to("ada")


def test_an_addressed_transient_action_is_told_with_the_tick():
    table = Table()
    assert table.send("ada", Point(3, wave=True)).entry is None
    assert table.tick()["actions"] == [{"name": "Pointed", "args": {"player": "ada", "x": 3}}]


def test_one_action_cannot_change_both_kinds_of_slice():
    mixed = playhall.Game("mixed", seats=1)
    mixed.common(Cursors, transient=True).reducer(follow)
    with pytest.raises(DeclarationError, match="both a transient and a stored"):
        mixed.server(Heat).reducer(warm)
