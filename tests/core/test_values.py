"""Values that JSON would change: what the author is told, and that none of them costs a room."""

import math
import re
from collections import defaultdict
from dataclasses import make_dataclass
from enum import StrEnum
from random import Random
from typing import Annotated, Any, NamedTuple

import msgspec
import pytest

from playhall import Action, Command, Game, Map, Meta, Refused, ServerCommand, State, field, t
from playhall.core.declare.codec import encode
from playhall.core.declare.values import BadValue
from playhall.core.members.membership import Connect, CreateRoom, Profile
from playhall.core.run.entries import read_entry
from playhall.core.run.machine import Machine
from playhall.testing import Checks, GameFault, TestRoom
from playhall.testing.checker.budget import check


class Put(Command):
    index: int = 0


class Chosen(Action):
    index: int


class Suit(StrEnum):
    HEARTS = "hearts"


class Spot(NamedTuple):
    x: float
    y: int


def game_of(kind, values, *, visibility="common", **options):
    """A game whose reducer puts one of the values into `box.item`."""
    game = Game("values", seats=1)
    box = msgspec.defstruct("Box", [("item", kind, field(default_factory=lambda: values[0]))], bases=(State,))

    @getattr(game, visibility)(box, **options).reducer
    def put(state, action: Chosen):
        return box(values[action.index])

    @game.command
    def choose(room, command: Put):
        yield Chosen(command.index)

    return game


class Served:
    """A machine as a server runs it: with no check of reducers, and a log for its reports."""

    def __init__(self, game):
        self.reports = []
        self.machine = Machine(game, Random(0), lambda message, error: self.reports.append(str(error)))
        arrival = CreateRoom(), Connect(Profile("ann"))
        self.log = [self.machine.server_command(command, 0).entry for command in arrival]

    def put(self, index):
        self.log.append(self.machine.command("ann", None, None, "Put", encode(Put(index)), 0).entry)


def loaded(game, log=(), snapshot=None):
    machine = Machine(game, Random(0), pytest.fail)
    if snapshot is not None:
        machine.restore(snapshot)
    for entry in log:
        machine.replay(read_entry(entry))
    return machine


SLIPS = [
    (float, 0.0, math.inf, r"`box.item` is inf.*Cap the number"),
    (float | None, None, math.nan, r"`box.item` is nan"),
    (int, 0, 10 / 2, r"`box.item` does not match.*Divide with //"),
    (int, 0, True, r"`box.item` does not match.*got `bool`"),
    (Annotated[int, Meta(ge=0)], 0, -1, r"`box.item` does not match.*>= 0"),
    (tuple[int, ...], (), [1], r"`box.item` is of the type list.*Use tuple"),
    (dict[str, Any], {}, {"a": (1,)}, r"`box.item.a` is of the type tuple"),
    (dict[str, int], {}, {1: 1}, r"`box.item.keys\(\)\[0\]` is of the type int"),
    (Map[str, int], Map(), {"a": 1}, r"`box.item` is of the type dict.*Use Map"),
    (Suit | None, None, "hearts", r"`box.item` is of the type str.*Use Suit"),
    (tuple[Spot, ...], (), ((1.0, 2),), r"`box.item\[0\]` is of the type tuple.*Use Spot"),
    (str, "", t("Fold"), r"`box.item` holds text from t\(\).*Phrase.of"),
]


@pytest.mark.parametrize(("kind", "good", "bad", "message"), SLIPS)
def test_a_test_room_names_the_field_and_the_remedy(kind, good, bad, message):
    ann = TestRoom(game_of(kind, [good, bad])).join("ann")
    with pytest.raises(GameFault, match=message):
        ann.send(Put(1))


@pytest.mark.parametrize(("kind", "good", "bad", "message"), SLIPS[:3])
def test_so_does_the_checker(kind, good, bad, message):
    game = game_of(kind, defaultdict(lambda: bad, {0: good}))
    (problem, *_) = check(Checks(game), games=1, moves=20).problems
    assert re.search(message, problem.message)


@pytest.mark.parametrize(("kind", "good", "bad", "message"), SLIPS)
def test_a_server_makes_no_base_of_such_a_state_and_the_log_still_loads(kind, good, bad, message):
    game = game_of(kind, [good, bad], visibility="server")
    room = Served(game)
    room.put(1)
    for make in (room.machine.snapshot, room.machine.roll_over):
        with pytest.raises(BadValue, match=message):
            make()
    assert room.machine.seq == len(room.log)
    assert loaded(game, room.log).state["box"].item is bad
    room.put(0)
    assert loaded(game, [room.machine.roll_over()]).state["box"].item == good


@pytest.mark.parametrize("bad", [math.inf, -math.inf, math.nan])
@pytest.mark.parametrize("transient", [False, True])
def test_no_viewer_is_sent_null_for_a_number(bad, transient):
    room = Served(game_of(tuple[float | None, ...], [(), (2**60, bad)], transient=transient))
    if transient:
        room.put(1)
        assert room.machine.tick(0).updates.common is None
    else:
        with pytest.raises(Refused, match="game_error"):
            room.put(1)
    assert room.machine.state["box"].item == ()
    assert len(room.reports) == 1 and f"is {bad}" in room.reports[0]


def test_an_optional_field_of_an_action_or_a_job_does_not_turn_inf_into_none():
    game = Game("limits", seats=1)

    @game.action
    class Limited(Action):
        seconds: float | None

    class Done(ServerCommand):
        seconds: float | None

    @game.command
    def limit(room, command: Put | Done):
        yield Limited(math.inf)

    @game.job(lambda room: 1)
    def think(request: int):
        return Done(math.inf)

    room = TestRoom(game, run_jobs=False, careful=False)
    with pytest.raises(GameFault, match=r"`Limited\.seconds` is inf"):
        room.join("ann").send(Put())
    with pytest.raises(BadValue, match=r"`Done\.seconds` is inf"):
        room.finish_jobs()


def test_an_integer_that_a_browser_would_round_is_kept_and_reported_once():
    game = game_of(dict[str, int], [{}, {"a": 2**53}, {"a": 1 << 63 | 1}, {"a": -(2**70)}])
    room = Served(game)
    room.put(1)
    assert not room.reports
    room.put(2)
    room.put(3)
    assert len(room.reports) == 1 and "`box.item.a` is a whole number beyond 2**53" in room.reports[0]
    assert loaded(game, [room.machine.roll_over()]).state["box"].item == {"a": -(2**70)}
    with pytest.raises(GameFault, match=r"box\.item\.a.*server slice"):
        TestRoom(game).join("ann").send(Put(2))


def test_so_is_one_in_a_default_or_in_an_action_that_is_heard():
    with pytest.raises(GameFault, match=r"`box\.item` is a whole number"):
        TestRoom(game_of(int, [2**60]))
    with pytest.raises(GameFault, match=r"`Chosen\.index` is a whole number"):
        TestRoom(game_of(int, {0: 0, 2**60: 1})).join("ann").send(Put(2**60))


def test_a_server_slice_may_hold_any_integer():
    room = TestRoom(game_of(int, [0, 2**200], visibility="server"))
    room.join("ann").send(Put(1))
    room.verify_replay()


class Generator:
    """Random state types, each with a maker of values. A `sloppy` maker now and then makes a slip."""

    def __init__(self, random, sloppy):
        self.random, self.sloppy, self.classes = random, sloppy, 0

    def either(self, *right, slips=()):
        return self.random.choice(slips if slips and self.sloppy and self.random.random() < 0.1 else right)

    def kind(self, depth):
        either, random = self.either, self.random
        if depth == 0:
            return random.choice(
                [
                    (int, lambda: either(0, -7, 2**53, slips=(5.0, True))),
                    (float, lambda: either(0, 3, 0.1, -0.0, 5.0, 1e300, slips=(math.inf, math.nan, False))),
                    (str, lambda: either("", "null", "é\n🎲", slips=(Suit.HEARTS, None))),
                    (Suit, lambda: either(Suit.HEARTS, slips=("hearts",))),
                    (float | None, lambda: either(None, 1, 2.5, slips=(-math.inf,))),
                    (Spot, lambda: either(Spot(1, 2), Spot(0.5, 2), slips=((1.0, 2),))),
                    (Any, lambda: either(1, 1.0, [None], {"a": 2}, slips=((1,), {1: 2}))),
                ]
            )
        (inner, make), (other, make_other) = self.kind(random.randrange(depth)), self.kind(depth - 1)
        key, keys = random.choice([(str, ["b", "a", ""]), (int, [2, -1, 0])])

        def items():
            return [make() for _ in range(random.randrange(3))]

        self.classes += 1
        name, fields = f"Part{self.classes}", [("first_part", inner), ("second", other)]
        options = random.choice([{}, {"array_like": True, "tag": True}, {"rename": "camel"}])
        struct = msgspec.defstruct(name, fields, bases=(State,), **options)
        data = make_dataclass(name, fields, frozen=True)
        return random.choice(
            [
                (tuple[inner, ...], lambda: either(tuple, slips=(list,))(items())),
                (list[inner], lambda: either(list, slips=(tuple,))(items())),
                (tuple[inner, other], lambda: (make(), make_other())),
                (dict[key, inner], lambda: either(dict, slips=(Map,))(zip(keys, items(), strict=False))),
                (Map[key, inner], lambda: either(Map, slips=(dict,))(zip(keys, items(), strict=False))),
                (struct, lambda: struct(make(), make_other())),
                (data, lambda: data(make(), make_other())),
            ]
        )


@pytest.mark.parametrize("sloppy", [False, True])
def test_a_live_room_its_replay_and_its_snapshot_behave_alike(sloppy):
    """`repr` tells 5 from 5.0 and a list from a tuple, and has no part in the check that is being tested."""
    bases = passed_over = 0
    for seed in range(150):
        random = Random(seed)
        generator = Generator(random, sloppy=False)
        kind, make = generator.kind(3)
        values = [make()]
        generator.sloppy = sloppy
        values += [make() for _ in range(4)]
        game = game_of(kind, values, visibility=random.choice(["common", "server"]))
        room = Served(game)
        for index in range(1, len(values)):
            try:
                room.put(index)
            except Refused:
                assert sloppy, seed
            live = repr(room.machine.state)
            assert repr(loaded(game, room.log).state) == live, seed
            try:
                snapshot = encode(room.machine.snapshot())
            except BadValue:
                passed_over += 1
                continue
            room.log = [room.machine.roll_over()]
            assert repr(loaded(game, snapshot=snapshot).state) == live, seed
            assert repr(loaded(game, room.log).state) == live, seed
            bases += 1
    assert bases > 300 and (passed_over > 30 if sloppy else passed_over == 0)
