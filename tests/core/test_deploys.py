"""Each row of the table in docs/authors/versions.md: a room that one game stored, loaded by the next."""

import logging
import re
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from playhall import AddBot, Game
from playhall.core.declare import rules
from playhall.core.declare.codec import encode, to_json
from playhall.core.declare.versions import Versioned
from playhall.core.members.membership import Disconnect
from playhall.core.run.entries import NewerVersion, ReplayError
from playhall.core.run.machine import Machine
from playhall.hall.rooms.opening import rebuild
from playhall.social import Chat, Polls, Scores
from playhall.storage.interface import StoredRoom
from playhall.testing import GameFault, TestRoom

BANK = """
from typing import Annotated
from playhall import *

game = Game("bank", seats=(1, 3), late_join=True, version=1)

class Options(State):
    limit: int = 5
    name: str = ""
class Purse(State):
    coins: int = 0
class Pot(State):
    total: int = 0
class Line(State):
    text: str = ""
class Earn(Command):
    coins: int
class Earned(Action):
    player: PlayerId
    coins: int
class Noted(Action):
    text: str

game.settings(Options)
purse = game.common(Purse)
pot = game.private(Pot, team=lambda room, player: "red")
notes = game.add_on("notes", owns=(Line, Noted), version=1)

@purse.reducer
def keep(state, action: Earned):
    return Purse(state.coins + action.coins)
@pot.reducer
def share(state, action: Earned):
    return Pot(state.total + action.coins)
@game.common(Line).reducer
def note(state, action: Noted):
    return Line(action.text)
@game.command
def earn(room, command: Earn):
    yield Earned(room.player, command.coins)
    yield Noted("earned")
@game.bot("easy", when=lambda view: True)
def think(view):
    return None
"""
VERSION_2 = ("late_join=True, version=1", "late_join=True, version=2")
COVERED = set()

both_ways = pytest.mark.parametrize("rolled_over", [False, True])


def row(start):
    COVERED.add(start)
    return both_ways


def bank(*edits, more=""):
    source, names = BANK, {"__name__": "bank"}
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    exec(source + more, names)
    return names["game"]


class Stored:
    """A room of the first version, in which Ann has earned 40 coins and then 2."""

    def __init__(self, rolled_over, game=None):
        self.room = room = TestRoom(game or bank(), settings={"limit": 7, "name": "Ours"})
        ann = room.join("ann")
        ann.send(AddBot("easy"))
        ann.send_json("Earn", {"coins": 40})
        if rolled_over:
            room.log[:] = [room.machine.roll_over()]
        self.snapshot = room.machine.snapshot()
        ann.send_json("Earn", {"coins": 2})

    async def stream_log(self, room_id, after_seq=0):
        for entry in self.room.log[after_seq:]:
            yield entry

    async def load(self, game):
        record = SimpleNamespace(id=1, game="bank", name="one")
        stored = StoredRoom(record, encode(self.snapshot), self.room.log[self.snapshot.seq :])
        machine, _ = await rebuild(self, stored, lambda: Machine(game, Random(0), pytest.fail))
        return machine

    async def view(self, game):
        return to_json((await self.load(game)).view("ann"))


@row("Handlers, commands")
async def test_handlers_may_change_freely(rolled_over):
    game = bank(("command.coins", "command.gold * 9"), ("Command):\n    coins", "Command):\n    gold"))
    assert (await Stored(rolled_over).view(game))["purse"] == {"coins": 42}


@row("A new action")
async def test_so_may_actions_and_fields_with_defaults_be_added(rolled_over):
    more = "@game.action\nclass Waved(Action): pass"
    game = bank(
        ("coins: int = 0", "coins: int = 0\n    gems: int = 1"),
        ("class Noted", "    tax: int = 0\nclass Noted"),
        more=more,
    )
    assert (await Stored(rolled_over).view(game))["purse"] == {"coins": 42, "gems": 1}


@row("A new slice")
async def test_a_new_slice_is_built_from_the_log_that_there_is(rolled_over, caplog):
    more = """
class Visits(State):
    count: int = 0
@game.common(Visits).reducer
def count(state, action: Earned):
    return Visits(state.count + 1)
"""
    with caplog.at_level(logging.INFO):
        view = await Stored(rolled_over).view(bank(more=more))
    assert (view["purse"], view["visits"]) == ({"coins": 42}, {"count": 1 if rolled_over else 2})
    assert re.search("bank/one is rebuilt from its log.*`visits`", caplog.text)


@row("A setting")
@pytest.mark.parametrize(
    ("edits", "settings"),
    [
        ([("    limit: int = 5\n", "")], {"options": {"name": "Ours"}}),
        ([("limit:", "most:")], {"options": {"most": 5, "name": "Ours"}}),
        ([("limit: int", "limit: Annotated[int, Meta(le=6)]")], {"options": {"limit": 5, "name": "Ours"}}),
        ([("Options", "Choices")], {"choices": {"limit": 7, "name": "Ours"}}),
        ([("game.settings(Options)", "")], {}),
    ],
)
async def test_settings_may_be_removed_renamed_and_narrowed(rolled_over, edits, settings):
    view = await Stored(rolled_over).view(bank(*edits))
    assert {name: view[name] for name in ("options", "choices") if name in view} == settings
    assert view["purse"] == {"coins": 42}


@both_ways
async def test_upcasters_keep_the_value_of_a_renamed_setting(rolled_over):
    more = """
@game.upcast("options", version=1)
def rename(old):
    return {"most" if name == "limit" else name: value for name, value in old.items()}
game.upcast("Configured", version=1)(lambda old: {"values": rename(old["values"])})
"""
    view = await Stored(rolled_over).view(bank(("limit:", "most:"), VERSION_2, more=more))
    assert view["options"] == {"most": 7, "name": "Ours"}


@pytest.mark.parametrize(
    ("values", "cause"), [({"most": 1}, "no setting named 'most'"), ({"limit": ""}, "limit")]
)
def test_a_handler_that_yields_a_wrong_setting_still_fails(values, cause):
    game = bank(('Noted("earned")', f"Configured({values})"))
    with pytest.raises(GameFault, match=cause):
        TestRoom(game).join("ann").send_json("Earn", {"coins": 1})


@row("A bot's level")
async def test_a_bot_whose_level_has_gone_plays_as_the_first(rolled_over):
    machine = await Stored(rolled_over).load(bank(('"easy"', '"gentle"')))
    assert [work.name for work in machine.agenda.work.values()] == ["gentle"]


@row("What a reducer does")
async def test_a_changed_reducer_replays_the_log_once_the_version_is_raised(rolled_over):
    doubled, stored = ("state.coins + action.coins", "state.coins + 2 * action.coins"), Stored(rolled_over)
    assert (await stored.view(bank(doubled)))["purse"] == {"coins": 44}
    assert (await stored.view(bank(doubled, VERSION_2)))["purse"] == {"coins": 44 if rolled_over else 84}


@row("Which team")
async def test_copies_stay_under_the_name_of_their_team(rolled_over):
    machine = await Stored(rolled_over).load(bank(('"red"', '"blue"'), VERSION_2))
    expected = {"red": {"total": 40}, "blue": {"total": 2}} if rolled_over else {"blue": {"total": 42}}
    assert to_json(machine.state["pot"]) == expected


@row("A slice's fields")
async def test_a_slice_with_other_fields_needs_an_upcaster_once_its_room_has_rolled_over(rolled_over):
    edits, stored = (
        [("coins: int = 0", "gold: int = 0"), ("state.coins", "state.gold"), VERSION_2],
        Stored(rolled_over),
    )
    if rolled_over:
        with pytest.raises(ReplayError, match=r"`purse` no longer fits.*coins.*upcaster"):
            await stored.load(bank(*edits))
    else:
        assert (await stored.view(bank(*edits)))["purse"] == {"gold": 42}
    more = 'game.upcast("purse", version=1)(lambda old: {"gold": old["coins"]})'
    assert (await stored.view(bank(*edits, more=more)))["purse"] == {"gold": 42}


@row("A slice renamed")
@pytest.mark.parametrize(("old", "field"), [("Purse", "coins"), ("Pot", "total")])
async def test_a_renamed_slice_is_never_emptied_unless_the_author_says_so(rolled_over, old, field):
    edits, stored, name = [(old, "Wallet"), VERSION_2], Stored(rolled_over), old.lower()
    if rolled_over:
        for game in (bank(*edits), bank(edits[0])):
            with pytest.raises(ReplayError, match=f"no slice `{name}`.*renamed_to"):
                await stored.load(game)
    else:
        assert (await stored.view(bank(*edits)))["wallet"] == {field: 42}
    renamed = f'game.upcast("{name}", version=1, renamed_to="wallet")(lambda old: old)'
    assert (await stored.view(bank(*edits, more=renamed)))["wallet"] == {field: 42}
    dropped = f'game.upcast("{name}", version=1)(lambda old: None)'
    assert (await stored.view(bank(*edits, more=dropped)))["wallet"] == {field: 2 if rolled_over else 42}


@row("An action's name")
async def test_a_renamed_action_needs_an_upcaster(rolled_over):
    edits, stored = [("Earned", "Paid"), VERSION_2], Stored(rolled_over)
    with pytest.raises(ReplayError, match=r"action Earned.*upcaster") as caught:
        await stored.load(bank(*edits))
    assert not isinstance(caught.value, NewerVersion)
    more = 'game.upcast("Earned", version=1, renamed_to="Paid")(lambda old: old)'
    assert (await stored.view(bank(*edits, more=more)))["purse"] == {"coins": 42}


@row("An action that")
async def test_an_unused_action_keeps_its_class(rolled_over):
    unused, stored = (
        [("action: Noted", "action: Left"), ('    yield Noted("earned")\n', "")],
        Stored(rolled_over),
    )
    with pytest.raises(ReplayError, match="action Noted"):
        await stored.load(bank(*unused))
    assert (await stored.view(bank(*unused, more="game.action(Noted)")))["purse"] == {"coins": 42}


@row("A newer Playhall")
async def test_an_add_on_changes_its_own_forms_with_no_word_from_the_author(rolled_over):
    more = """
notes.upcast("Noted", version=1, renamed_to="Wrote")(lambda old: {"words": old["text"]})
notes.upcast("line", version=1)(lambda old: {"words": old["text"]})
"""
    edits = ("text", "words"), ("Noted", "Wrote"), ("Wrote), version=1", "Wrote), version=2")
    newer = bank(*edits, more=more)
    assert (await Stored(rolled_over).view(newer))["line"] == {"words": "earned"}
    written = Stored(rolled_over, newer)
    assert (await written.view(newer))["line"] == {"words": "earned"}
    with pytest.raises(NewerVersion, match="version 2 of notes"):
        await written.load(bank())


@both_ways
async def test_so_does_the_engine(rolled_over, monkeypatch):
    stored, engine = Stored(rolled_over), Versioned("playhall", rules.new_engine().version + 1)

    def shout(member):
        return member | {"name": member["name"].upper()}

    engine.upcast("Joined", version=engine.version - 1)(lambda old: old | {"member": shout(old["member"])})
    engine.upcast("members", version=engine.version - 1)(
        lambda old: old | {"people": {player: shout(member) for player, member in old["people"].items()}}
    )
    monkeypatch.setattr(rules, "new_engine", lambda: engine)
    assert (await stored.view(bank()))["members"]["people"]["ann"]["name"] == "ANN"


def test_all_that_the_engine_and_its_add_ons_store_has_an_owner():
    game = Game("social", seats=2, version=2)
    Polls(Chat(game, team=lambda room, player: None), Scores(game))
    stored = [name for name, piece in game.rules.slices.items() if not piece.transient]
    stored += [name for name, rule in game.rules.actions_by_name.items() if not rule.transient]
    assert [name for name in stored if game.rules.add_on_of(name) is None] == ["Configured"]


@both_ways
async def test_a_room_in_which_the_new_game_wrote_nothing_can_be_rolled_back(rolled_over):
    stored = Stored(rolled_over)
    machine = await stored.load(bank(VERSION_2))
    stored.room.log.append(entry := machine.server_command(Disconnect(("ann",)), 0).entry)
    stored.snapshot = machine.snapshot()
    assert not machine.may_roll_over(entry, machine.seq)
    assert machine.may_roll_over(entry, machine.seq // 2)
    view = await stored.view(bank())
    assert view["purse"] == {"coins": 42} and not view["members"]["people"]["ann"]["online"]
    stored.room.log.append(entry := machine.command("ann", None, None, "Earn", b'{"coins":1}', 0).entry)
    assert machine.may_roll_over(entry, machine.seq)
    with pytest.raises(NewerVersion, match="version 2 of bank"):
        await stored.load(bank())


@both_ways
async def test_an_addition_under_the_same_version_is_taken_for_later_code(rolled_over):
    later = bank(("class Noted", "    tax: int = 0\nclass Noted"))
    with pytest.raises(NewerVersion, match="tax"):
        await Stored(rolled_over, later).load(bank())


def test_every_row_of_the_table_is_tested():
    table = (
        (Path(__file__).parents[2] / "docs/authors/versions.md")
        .read_text()
        .split("|---|---|\n")[1]
        .split("\n\n")[0]
    )
    rows = [line.removeprefix("| ") for line in table.splitlines()]
    assert len(rows) == len(COVERED) and all(text.startswith(tuple(COVERED)) for text in rows)
