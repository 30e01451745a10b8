"""Who is told of an action, who gets its fields, and what never reaches whom."""

import pytest

from playhall import ALL, Action, Command, Game, PlayerId, State, replace, to
from playhall.core.declare.codec import to_json
from playhall.core.run.machine import Machine
from playhall.testing import TestRoom

game = Game("layers", seats=(3, 4), late_join=True)


class Open(State):
    count: int = 0
    teams: dict[PlayerId, str] = {}


class Own(State):
    text: str = ""


class Plan(State):
    text: str = ""


class Vault(State):
    text: str = ""


class Cursor(State):
    text: str = ""


class Aim(State):
    text: str = ""


class Note(Action):
    player: PlayerId
    text: str


class Signalled(Note): ...


class Counted(Note): ...


class NotCounted(Note): ...


class Kept(Note): ...


class Planned(Note): ...


class Locked(Note): ...


class KeptAndCounted(Note): ...


class PlannedAndCounted(Note): ...


class PlannedAndKept(Note): ...


class LockedAndCounted(Note): ...


class LockedAndKept(Note): ...


class Everywhere(Note): ...


class HandedToAll(Note): ...


class Pointed(Note): ...


class Aimed(Note): ...


class Moved(Note): ...


class Do(Command):
    action: str
    text: str
    to: tuple[PlayerId, ...] | None = None
    to_all: bool = False


FIRST_TEAMS = {"ann": "red", "bob": "red", "cat": "blue"}
common = game.common(Open)
own = game.private(Own)
plan = game.private(Plan, team=lambda room, player: (FIRST_TEAMS | room[common].teams).get(player))
vault = game.server(Vault)
cursor = game.common(Cursor, transient=True)
aim = game.private(Aim, transient=True)
game.action(Signalled)


@common.reducer
def count(state, action: Counted | KeptAndCounted | PlannedAndCounted | LockedAndCounted | Everywhere):
    return replace(state, count=state.count + 1)


@common.reducer
def rebuild(state, action: NotCounted):
    return replace(state, teams=dict(state.teams))


@common.reducer
def move(state, action: Moved):
    return replace(state, teams={**state.teams, action.player: action.text})


@own.reducer
def keep(state, action: Kept | KeptAndCounted | PlannedAndKept | LockedAndKept | Everywhere):
    return Own(action.text)


@own.reducer_for_all
def hand_out(state, action: HandedToAll):
    return Own(action.text)


@plan.reducer
def make_plan(state, action: Planned | PlannedAndCounted | PlannedAndKept | Everywhere):
    return Plan(action.text)


@vault.reducer
def lock(state, action: Locked | LockedAndCounted | LockedAndKept | Everywhere):
    return Vault(action.text)


@cursor.reducer
def point(state, action: Pointed):
    return Cursor(action.text)


@aim.reducer
def take_aim(state, action: Aimed):
    return Aim(action.text)


@game.command
def do(room, command: Do):
    action = game.rules.actions_by_name[command.action].kind(room.player, command.text)
    yield to(ALL, action) if command.to_all else action if command.to is None else to(command.to, action)


EVERYONE = "ann bob cat eve"


@pytest.fixture
def room():
    room = TestRoom(game)
    for name in ("ann", "bob", "cat"):
        room.join(name)
    room.join("eve", watch=True)
    return room


def who(room, condition):
    return " ".join(player.id for player in room.players.values() if condition(player))


def assert_clients_match(room):
    for player in room.players.values():
        assert player.state == to_json(room.machine.view(player.id))


@pytest.mark.parametrize(
    ("action", "address", "told", "with_fields", "sees_the_text"),
    [
        (Counted, {}, EVERYONE, EVERYONE, EVERYONE),
        (Counted, {"to": ("cat",)}, EVERYONE, "cat", "cat"),
        (Counted, {"to": ()}, EVERYONE, "", ""),
        (NotCounted, {}, "", "", ""),
        (Signalled, {}, "", "", ""),
        (Signalled, {"to_all": True}, EVERYONE, EVERYONE, EVERYONE),
        (Signalled, {"to": ("bob", "eve")}, "bob eve", "bob eve", "bob eve"),
        (Kept, {}, "ann", "ann", "ann"),
        (Kept, {"to": ("cat",)}, "ann cat", "cat", "ann cat"),
        (Kept, {"to_all": True}, EVERYONE, EVERYONE, EVERYONE),
        (Planned, {}, "ann bob", "ann bob", "ann bob"),
        (Locked, {}, "", "", ""),
        (Locked, {"to": ("bob",)}, "bob", "bob", "bob"),
        (KeptAndCounted, {}, EVERYONE, "ann", "ann"),
        (PlannedAndCounted, {}, EVERYONE, "ann bob", "ann bob"),
        (PlannedAndKept, {}, "ann bob", "ann", "ann bob"),
        (LockedAndCounted, {}, EVERYONE, "", ""),
        (LockedAndKept, {}, "ann", "", "ann"),
        (Everywhere, {}, EVERYONE, "", "ann bob"),
        (HandedToAll, {}, "ann bob cat", "", "ann bob cat"),
        (Pointed, {}, "", "", EVERYONE),
        (Aimed, {}, "", "", "ann"),
        (Aimed, {"to": ("bob",)}, "ann bob", "bob", "ann bob"),
    ],
)
def test_who_hears_what(room, action, address, told, with_fields, sees_the_text):
    name = action.__name__
    room.players["ann"].send(Do(name, "MARKER", **address))

    whole = {"name": name, "args": {"player": "ann", "text": "MARKER"}}
    assert who(room, lambda player: whole in player.heard or {"name": name} in player.heard) == told
    assert who(room, lambda player: whole in player.heard) == with_fields
    assert_clients_match(room)

    room.restart()
    room.join("dan")
    assert who(room, lambda player: b"MARKER" in player.received) == sees_the_text


@pytest.mark.parametrize("action", [Locked, Kept, Planned, Aimed])
def test_a_hidden_action_sends_others_not_one_byte(room, action):
    cat, eve = room.players["cat"], room.players["eve"]
    before = bytes(cat.received), bytes(eve.received)
    room.players["ann"].send(Do(action.__name__, "MARKER"))
    assert (cat.received, eve.received) == before


def test_a_private_change_that_changes_nothing_is_not_told(room):
    ann = room.players["ann"]
    ann.send(Do("Kept", "same"))
    ann.send(Do("Kept", "same"))
    assert [action["name"] for action in ann.heard].count("Kept") == 1


def test_changing_team_swaps_the_copy_and_ends_news_of_the_old_team(room):
    ann, bob, cat, _ = room.players.values()
    ann.send(Do("Planned", "RED-1"))
    cat.send(Do("Planned", "BLUE-1"))
    assert b"BLUE-1" not in bob.received

    bob.send(Do("Moved", "blue"))
    assert bob.state["plan"] == {"text": "BLUE-1"}

    ann.send(Do("Planned", "RED-2"))
    bob.send(Do("Planned", "BLUE-2"))
    assert_clients_match(room)
    room.restart()
    assert who(room, lambda player: b"RED-2" in player.received) == "ann"
    assert who(room, lambda player: b"BLUE-2" in player.received) == "bob cat"


def test_a_teams_copy_is_read_by_its_name_or_by_a_player_of_it(room):
    ann, _, cat, _ = room.players.values()
    ann.send(Do("Planned", "RED"))
    assert room[plan, "red"] == room[plan, "bob"] == Plan("RED")
    assert room[plan, "cat"] == room[plan, "eve"] == Plan()

    cat.send(Do("Moved", "ann"))
    cat.send(Do("Planned", "AGAINST ANN"))
    assert room[plan, "ann"] == Plan("AGAINST ANN")


def test_someone_who_left_hears_no_more_of_their_team(room):
    room.players["bob"].leave()
    step = room.machine.command("ann", None, None, "Do", b'{"action":"Planned","text":"MARKER"}', 0)
    assert step.updates.to("bob") is None
    assert room.machine.view("bob")["plan"] == Plan()


def test_a_stranger_sees_common_slices_and_blank_private_ones(room):
    room.players["ann"].send(Do("Everywhere", "MARKER"))
    view = to_json(room.machine.view(None))
    assert view.keys() == {"members", "open", "own", "plan", "cursor", "aim"}
    assert "MARKER" not in str(view)


def test_transient_changes_merge_into_one_tick_and_are_not_stored(room):
    machine = room.machine
    for text in (b"FIRST", b"LAST"):
        step = machine.command("ann", None, None, "Do", b'{"action":"Pointed","text":"%s"}' % text, 0)
        assert text not in step.entry
        assert step.updates.to("bob") is None
    assert machine.view("bob")["cursor"] == Cursor()

    update = machine.tick(0.05).updates.to("bob")
    assert update == b'{"t":"update","at":0.05,"actions":[],"patch":[[["cursor","text"],"LAST"]]}'
    assert "cursor" not in machine.snapshot().state


def test_two_rooms_share_no_mutable_value():
    first, second = (Machine(game, None, pytest.fail) for _ in range(2))
    assert first.state["open"].teams is not second.state["open"].teams
