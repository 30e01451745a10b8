"""Arguments, faults in a game's code, and repeats."""

from random import Random
from typing import Annotated

import pytest

from playhall import Action, Command, Game, Map, Meta, Refused, State, replace, require
from playhall.core.declare.codec import encode
from playhall.core.run.entries import read_entry
from playhall.core.run.machine import Machine
from playhall.core.run.receipts import IDS_PER_TAB, TABS_PER_PLAYER
from playhall.testing import GameFault, TestRoom
from playhall.testing.room import publish

game = Game("counter", seats=1)


class Tally(State):
    total: int = 0
    history: list[int] = []


class Spot(State):
    x: int


class Add(Command):
    amount: Annotated[int, Meta(ge=1, le=9)]
    spot: Spot | None = None
    labels: Map[str, int] | None = None


class Break(Command):
    how: str


class Added(Action):
    amount: int


class Broke(Action):
    how: str


class Undeclared(Action):
    pass


tally = game.common(Tally)


@tally.reducer
def add_up(state, action: Added):
    return replace(state, total=state.total + action.amount)


@tally.reducer
def misbehave(state, action: Broke):
    if action.how == "mutate":
        state.history.append(1)
        return state
    return {"wrong state": None, "chance": replace(state, total=Random().getrandbits(60))}[action.how]


@game.command
def add(room, command: Add):
    yield Added(command.amount)
    require(room[tally].total != 7, "unlucky", "Seven is unlucky.")


@game.command
def do_break(room, command: Break):
    yield Added(1)
    match command.how:
        case "handler":
            raise ZeroDivisionError("SECRET")
        case "float" | "null" | "bool":
            yield Added({"float": 1.5, "null": None, "bool": True}[command.how])
        case "undeclared":
            yield Undeclared()
        case "endless":
            while True:
                yield Added(1)
        case how:
            yield Broke(how)


@pytest.fixture
def room():
    room = TestRoom(game, careful=False)
    room.join("ann")
    room.reports = []
    room.machine.report = lambda message, error: room.reports.append(f"{message}: {error!r}")
    return room


def send(room, command_id, command, tab="tab"):
    step = room.machine.command("ann", tab, command_id, type(command).__name__, encode(command), 0)
    publish(room, step)
    return step


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (b'{"amount":null}', "amount"),
        (b"{}", "amount"),
        (b'{"amount":1,"extra":2}', "extra"),
        (b'{"amount":"1"}', "amount"),
        (b'{"amount":1.5}', "amount"),
        (b'{"amount":true}', "amount"),
        (b'{"amount":10}', "amount"),
        (b'{"amount":1,"spot":{"x":[]}}', "spot.x"),
        (b'{"amount":1,"spot":{"x":1,"y":1}}', "`y`"),
        (b'{"amount":1,"labels":{"a":"b"}}', "labels"),
        (b"null", "object"),
        (b"[1]", "object"),
        (b'{"amount":', "truncated"),
    ],
)
def test_bad_arguments_are_refused_with_the_fields_name(room, args, named):
    with pytest.raises(Refused) as refusal:
        room.machine.command("ann", "tab", 1, "Add", args, 0)
    assert refusal.value.code == "bad_arguments"
    assert named in refusal.value.message
    assert room.reports == []


@pytest.mark.parametrize("name", ["Nonsense", "Connect", "Added"])
def test_clients_can_send_only_commands(room, name):
    with pytest.raises(Refused, match="unknown_command"):
        room.machine.command("ann", "tab", 1, name, b"{}", 0)


@pytest.mark.parametrize(
    ("how", "reported"),
    [
        ("handler", "ZeroDivisionError"),
        ("reducer", "KeyError"),
        ("wrong state", "`misbehave` returned NoneType"),
        ("float", "$.amount"),
        ("null", "$.amount"),
        ("bool", "$.amount"),
        ("undeclared", "@game.action"),
        ("endless", "more than 10000 actions"),
    ],
)
def test_a_fault_refuses_that_command_is_reported_and_changes_nothing(room, how, reported):
    before = encode(room.machine.snapshot())
    with pytest.raises(Refused, match="game_error") as refusal:
        send(room, 1, Break(how))
    assert "SECRET" not in refusal.value.message
    (report,) = room.reports
    assert reported in report
    assert encode(room.machine.snapshot()) == before

    send(room, 2, Add(2))
    assert room[tally].total == 2


@pytest.mark.parametrize(("how", "fault"), [("mutate", "mutates"), ("chance", "different results")])
def test_a_careful_room_catches_an_impure_reducer_before_it_does_harm(how, fault):
    room = TestRoom(game)
    with pytest.raises(GameFault, match=fault):
        room.join("ann").send(Break(how))
    assert room[tally] == Tally()


def test_a_refusal_takes_back_the_actions_before_it(room):
    with pytest.raises(Refused, match="unlucky"):
        send(room, 1, Add(7))
    assert room[tally].total == 0


def test_an_entry_holds_the_sender_and_the_actions(room):
    entry = read_entry(send(room, 5, Add(2)).entry)
    assert (entry.command, entry.player, entry.tab, entry.id) == ("Add", "ann", "tab", 5)
    assert [(action.name, bytes(action.args)) for action in entry.actions] == [("Added", b'{"amount":2}')]


@pytest.mark.parametrize("crash", ["none", "log", "snapshot", "roll over"])
def test_a_repeat_counts_once(room, crash):
    send(room, 1, Add(2))
    if crash == "snapshot":
        stored = encode(room.machine.snapshot())
        room.machine = Machine(game, Random(), pytest.fail)
        room.machine.restore(stored)
    elif crash != "none":
        if crash == "roll over":
            room.log = [room.machine.roll_over()]
        room.restart()
    assert send(room, 1, Add(2)) is None
    assert room[tally].total == 2


def test_tabs_count_their_ids_apart(room):
    send(room, 1, Add(1), tab="left")
    send(room, 1, Add(1), tab="right")
    assert room[tally].total == 2


def test_a_repeat_of_a_refused_command_gets_the_same_refusal(room):
    with pytest.raises(Refused, match="unlucky"):
        send(room, 1, Add(7))
    send(room, 1, Add(1), tab="other")
    with pytest.raises(Refused, match="unlucky"):
        send(room, 1, Add(7))


def test_a_command_that_was_overtaken_is_refused(room):
    send(room, 2, Add(1))
    with pytest.raises(Refused, match="overtaken"):
        send(room, 1, Add(1))


def test_receipts_are_bounded_and_an_id_too_old_to_remember_is_never_applied_again(room):
    for tab in range(TABS_PER_PLAYER + 5):
        send(room, 1, Add(8), tab=str(tab))
    for command_id in range(IDS_PER_TAB + 1):
        send(room, command_id, Add(8))
    tabs = room.machine.snapshot().receipts["ann"]
    assert (len(tabs), len(tabs["tab"])) == (TABS_PER_PLAYER, IDS_PER_TAB)
    assert send(room, 1, Add(8)) is None
    with pytest.raises(Refused, match="overtaken"):
        send(room, 0, Add(8))


def test_a_fault_in_a_commands_own_check_refuses_it_like_any_other():
    class Pick(Command):
        index: int

        def __post_init__(self):
            "abc"[self.index]

    picky = Game("picky", seats=1)

    @picky.command
    def pick(room, command: Pick):
        yield from ()

    reports = []
    machine = Machine(picky, Random(0), lambda message, error: reports.append(error))
    with pytest.raises(Refused, match="game_error"):
        machine.command("ada", "tab", 1, "Pick", b'{"index":3}', 0.0)
    assert [type(error) for error in reports] == [IndexError]
