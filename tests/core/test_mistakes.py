"""A slip that shows only while the rules run names its remedy, and the author's line."""

import traceback

import pytest

from playhall import Refused
from playhall.testing import GameFault, TestRoom

RULES = """
from playhall import *

game = Game("sample", seats=2, rematch=True)

class Table(State):
    deadline: float | None = None

class Plan(State):
    steps: int = 0

class Go(Command): ...

class Unhandled(Command): ...

class Set(Action):
    deadline: float | None = None

class Unknown(Action): ...

@game.action
class Planned(Action):
    player: str
    team: str

table = game.common(Table)
plan = game.private(Plan, team=lambda room, player: TEAM)
TEAM = "red"

@table.reducer
def keep(state: Table, action: Set) -> Table:
    return Table(action.deadline)

def twice():
    yield from (Set(), Set())

@game.command
def go(room: Context, command: Go) -> Actions:
    {line}
"""


def load(line, more=""):
    names = {"__name__": __name__}
    exec(compile(RULES.format(line=line) + more, "rules.py", "exec"), names)
    room = TestRoom(names["game"])
    ann, _ = room.join("ann"), room.join("bob")
    return room, ann, names


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("yield Set", r"Write `yield Set\(...\)`"),
        ("yield twice()", "yield from"),
        ("yield [Set(), Set()]", "yield from"),
        ("yield command", "Go, which is a command"),
        ("yield Unknown()", "Give it a reducer"),
        ("yield None", "not an Action"),
        ("yield Set('soon')", "does not match its declaration"),
        ("yield to(Set(), room.player)", "players come first"),
        ("yield to('red', Set())", "'red' is a team"),
        ("yield Finished(('red',))", "'red' is a team"),
        ("yield Planned('red', 'red')", "'red' is a team"),
        ("yield Planned('ann', 'ann')", "holds the player 'ann'"),
        ("room.player[table]", "in place of the room"),
        ("yield from (Finished(), Finished(('ann',)))", "already finished"),
        ("room[Table]", "not with the class Table"),
        ("room['table']", "not with 'table'"),
        ("room[Plan, room.player]", "not with the class Plan"),
        ("room[table, room.player]", r"Read room\[table\]"),
        ("room[plan].steps", "whose copy"),
        ("table.deadline", r"room\[table\].deadline"),
        ("plan.steps", r"room\[plan, player\].steps"),
        ("room[table].deadline = 1", r"replace\(state"),
    ],
)
def test_a_slip_in_a_handler_names_the_remedy_and_the_line(line, remedy):
    _, ann, names = load(line)
    with pytest.raises(GameFault, match=remedy) as fault:
        ann.send(names["Go"]())
    frames = traceback.extract_tb(fault.value.__cause__.__traceback__)
    assert [frame.name for frame in frames if frame.filename == "rules.py"] == ["go"]


@pytest.mark.parametrize("line", ["return Set()", "return to(ALL, Set())", "yield Set(); return Set()"])
def test_an_action_that_is_returned_is_not_dropped_in_silence(line):
    _, ann, names = load(line)
    with pytest.raises(GameFault, match=r"returned Set.*`yield Set"):
        ann.send(names["Go"]())


def test_a_team_needs_a_name():
    room, _, names = load("pass")
    names["TEAM"] = 0
    with pytest.raises(GameFault, match="A team's name is a string"):
        room.join("cat")


def test_a_deadline_from_the_wall_clock_is_named():
    _, ann, names = load(
        "yield Set(1.8e9)", "game.timer(lambda room: room[table].deadline)(lambda room: None)"
    )
    with pytest.raises(GameFault, match=r"time\.time\(\)\. Count from room\.now"):
        ann.send(names["Go"]())


def test_a_start_condition_that_answers_is_not_taken_for_met():
    with pytest.raises(GameFault, match=r"returned False\. Call require"):
        load("pass", "game.start_condition(lambda room: False)")


def test_a_timer_has_no_player():
    timer = "@game.timer(lambda room: room[table].deadline)\ndef late(room): room.player"
    room, ann, names = load("yield Set(5)", timer)
    ann.send(names["Go"]())
    with pytest.raises(GameFault, match="Only a player's command"):
        room.advance(5)


@pytest.mark.parametrize(("anytime", "deadline"), [(False, 5), (True, None)])
def test_the_end_of_the_game_stops_a_timer_unless_it_runs_anytime(anytime, deadline):
    timer = f"@game.timer(lambda room: room[table].deadline, anytime={anytime})\ndef late(room): yield Set()"
    room, ann, names = load("yield from (Set(5), Finished())", timer)
    ann.send(names["Go"]())
    room.restart()
    room.advance(10)
    assert room[names["table"]].deadline == deadline


def test_a_slip_in_a_test_is_not_taken_for_a_refusal():
    room, ann, names = load("pass")
    with pytest.raises(TypeError, match="the class Go"):
        ann.send(names["Go"])
    with pytest.raises(TypeError, match="takes a Command"):
        room.send(names["Go"]())
    with pytest.raises(TypeError, match="Unhandled has no handler"):
        ann.send(names["Unhandled"]())
    with pytest.raises(TypeError, match="Leave the owner out"):
        ann[names["plan"], "red"]
    with pytest.raises(Refused, match="unknown_command"):
        ann.send_json("Unhandled", {})
