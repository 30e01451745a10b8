"""Derived slices: what each viewer gets, when they are computed, and what a fault in one does."""

import json
from random import Random

import pytest

import playhall
from playhall import AddBot, DeclarationError, PlayerView, Reader, State
from playhall.core.declare.codec import to_json
from playhall.core.replicate.patch import apply_patch, diff
from playhall.protocol.schema import game_schema
from playhall.protocol.typescript import typescript
from playhall.testing import GameFault, TestRoom
from tests.core import fog
from tests.core.fog import Line, Page, Sight, Switch, Walk, Write, calls, game, page, sight, spread


@pytest.fixture
def room():
    room = TestRoom(game, careful=False)
    room.join("ann"), room.join("bob"), room.join("cat", watch=True)
    calls.clear()
    return room


def patch_of(transition, player):
    update = transition.updates.to(player)
    return update and json.loads(update)["patch"]


def test_each_viewer_gets_their_own_and_nobody_hears_of_what_they_cannot_see(room):
    ann, bob, cat = room.players.values()
    before = len(bob.received)
    ann.send(Walk(1))
    assert len(bob.received) == before
    ann.send(Walk(2))
    assert bob.state["sight"] == {"scouts": {"ann": 2, "bob": 4}}
    assert (cat[sight], room.machine.view(None)["sight"]) == (Sight(), Sight())
    room.verify_clients()


def test_it_is_not_stored_and_is_right_in_a_welcome_and_after_a_restart(room):
    ann, bob, _ = room.players.values()
    bob.disconnect()
    ann.send(Walk(1)), ann.send(Walk(2))
    bob.connect()
    assert bob.state["sight"] == {"scouts": {"ann": 2, "bob": 4}}
    room.restart()
    assert ann.state["sight"] == bob.state["sight"] == {"scouts": {"ann": 2, "bob": 4}}
    assert b"scouts" not in b"".join(room.log) and "sight" not in room.machine.snapshot().state


def test_it_is_computed_again_only_when_what_it_read_has_changed(room):
    ann = room.players["ann"]
    ann.send(Write("Dear diary"))
    room.verify_clients()
    assert calls == {("page", "ann"): 1}
    calls.clear()
    ann.send(Walk(1))
    assert calls == {("sight", "ann"): 1, ("sight", "bob"): 1, ("sight", "cat"): 1, "spread": 1}


def test_one_that_all_see_alike_goes_in_the_common_update(room):
    transition = room.machine.play("bob", Walk(5))
    assert json.loads(transition.updates.common)["patch"] == [[["spread", "far"], True]]
    assert transition.updates.to("cat") is transition.updates.common


@pytest.mark.parametrize("asks_who", [False, True])
def test_a_view_is_derived_once_for_all_unless_it_asks_whose_it_is(asks_who):
    shared, derived = playhall.Game("shared", seats=2), []

    @shared.derived
    def people(view: PlayerView) -> Page:
        derived.append(view)
        is_personal = asks_who and len(view.members.people) > 3
        return Page((Line(view.player if is_personal else str(len(view.members.people))),))

    room = TestRoom(shared, careful=False)
    ann, bob, _ = room.join("ann"), room.join("bob"), room.join("cat")
    assert ann[people] == bob[people] == Page((Line("3"),))
    derived.clear()
    dan = room.join("dan")
    assert len(derived) == (4 if asks_who else 1)
    texts = [each.state["page"]["lines"][0]["text"] for each in (ann, bob, dan)]
    assert texts == (["ann", "bob", "dan"] if asks_who else ["4"] * 3)
    dan.leave()
    assert ann.state["page"] == bob.state["page"] == {"lines": [{"text": "3"}]}
    room.verify_clients()


@pytest.mark.parametrize("number", [2**53 + 1, -(2**53) - 1, 10**30])
def test_a_number_that_browsers_round_is_reported(number):
    large = playhall.Game("large", seats=1)

    @large.derived
    def counted(view: PlayerView) -> Count:
        return Count(number if len(view.members.people) > 1 else 2**53)

    room = TestRoom(large)
    room.join("ann")
    with pytest.raises(GameFault, match=r"`count.number` is a whole number beyond"):
        room.join("bob")


def test_a_value_that_is_built_afresh_still_gives_a_small_patch(room):
    for number in range(20):
        room.players["ann"].send(Write(str(number)))
    patch = patch_of(room.machine.play("ann", Write("last")), "ann")
    assert patch[1:] == [[["page", "lines"], 20, 0, [{"text": "last"}]]]


@pytest.mark.parametrize("seed", range(5))
def test_a_patch_by_value_gives_the_new_value(seed):
    random = Random(seed)

    def made():
        rows = [Page(tuple(Line(random.choice("ab")) for _ in range(random.randrange(7)))) for _ in range(5)]
        return {"rows": tuple(rows[: random.randrange(3, 6)]), random.choice("xy"): 1}

    for _ in range(300):
        old, new, patch = made(), made(), []
        diff(old, new, ("it",), patch, True)
        assert apply_patch({"it": to_json(old)}, to_json(patch)) == {"it": to_json(new)}


def test_one_that_reads_transient_state_changes_with_the_tick(room):
    machine = room.machine
    transition = machine.play("ann", Switch(True, line="Let there be light"))
    assert {operation[0][0] for operation in patch_of(transition, "ann")} == {"diary", "page"}
    assert machine.view("bob")["sight"] == Sight({"bob": 4})
    assert patch_of(machine.play("ann", Walk(1)), "bob") is None
    assert patch_of(machine.tick(1), "bob") == [[["lamp", "on"], True], [["sight", "scouts", "ann"], 1]]


@pytest.mark.parametrize(
    ("line", "says"),
    [("raise", "a torn page"), ("spoil", "cannot be stored"), ("wrong", "must return a Page")],
)
def test_a_fault_is_reported_once_and_stops_nothing(room, line, says):
    reports, ann = [], room.players["ann"]
    room.machine.report = lambda message, error: reports.append(f"{message}: {error}")
    ann.send(Write("fine"))
    ann.send(Write(line)), ann.send(Write(line)), ann.send(Walk(1))
    assert len(reports) == 1 and "`page` failed" in reports[0] and says in reports[0]
    assert (ann.state["page"], ann.state["sight"]) == ({"lines": []}, {"scouts": {"ann": 1}})
    ann.send(Write("mended"))
    assert len(ann.state["page"]["lines"]) == 4
    room.verify_clients()


def test_a_fault_fails_a_test(room):
    with pytest.raises(GameFault, match=r"`page` failed.*a torn page"):
        room.players["ann"].send(Write("raise"))


class Count(State):
    number: int = 0


def test_a_test_room_catches_one_that_is_not_pure_or_reads_itself():
    impure, circular, numbers = (
        playhall.Game("impure", seats=1),
        playhall.Game("round", seats=1),
        iter(range(99)),
    )

    @impure.derived
    def counted(room: Reader) -> Count:
        return Count(next(numbers))

    @circular.derived
    def again(room: Reader) -> Count:
        return room[again]

    with pytest.raises(GameFault, match="different results"):
        TestRoom(impure)
    with pytest.raises(GameFault, match="derived from itself"):
        TestRoom(circular)


def test_the_rules_can_read_one(room):
    assert (room[sight, "bob"], room[sight, "nobody"], room[spread].far) == (
        Sight({"bob": 4}),
        Sight(),
        False,
    )
    for key, remedy in [
        (sight, r"room\[sight, player\]"),
        ((spread, "ann"), r"room\[spread\]"),
        (page, "view"),
    ]:
        with pytest.raises(TypeError, match=remedy):
            room[key]


def test_a_bot_sees_its_own():
    room = TestRoom(game)
    ann = room.join("ann")
    ann.send(AddBot("hunter"))
    ann.send(Walk(1)), ann.send(Walk(2))
    assert room.members.winners == room.seats[1:]


def test_nothing_is_kept_for_someone_who_left(room):
    room.players["cat"].leave()
    assert "cat" not in {player for _, player in room.machine.views._memos}


def test_it_is_in_the_schema_and_the_generated_types():
    schema = game_schema(game)
    assert {"sight", "spread", "page"} <= schema["state"].keys() and "land" not in schema["state"]
    assert "sight: Sight;" in typescript(schema) and "Walk: readonly Walk[];" in typescript(schema)


def unannotated(room, player): ...
def yields(room, player) -> Count:
    yield


def view_and_player(view: PlayerView, player) -> Count: ...
def no_defaults(room) -> Line: ...
def taken(room) -> playhall.Members: ...
def three(room, player, more) -> Count: ...


@pytest.mark.parametrize(
    ("function", "remedy"),
    [
        (unannotated, "subclass of State that it returns"),
        (yields, "not yield"),
        (view_and_player, "view.player"),
        (no_defaults, "a default"),
        (taken, "already has a slice"),
        (three, r"\(room, player\)"),
    ],
)
def test_a_mistake_in_the_declaration_names_its_remedy(function, remedy):
    with pytest.raises(DeclarationError, match=remedy):
        playhall.Game("slips", seats=1).derived(function)


def test_it_takes_no_reducer_and_shares_its_name_with_no_slice():
    with pytest.raises(DeclarationError, match="is derived"):
        sight.reducer(fog.move_scout)
    with pytest.raises(DeclarationError, match="already has a slice"):
        game.common(Sight)
