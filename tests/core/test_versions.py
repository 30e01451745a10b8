"""Snapshots, and old logs and snapshots under newer code."""

from random import Random

import pytest

from playhall import Action, Command, Game, Joined, Map, PlayerId, State, field
from playhall.core.declare.codec import encode
from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.machine import Machine
from playhall.testing import TestRoom


@pytest.fixture(scope="module")
def old():
    game = Game("bank", seats=1)

    class Purse(State):
        coins: int = 0
        by_day: Map[int, tuple[int, ...]] = field(default_factory=Map)

    class Earn(Command):
        coins: int

    class Earned(Action):
        player: PlayerId
        coins: int

    @game.private(Purse).reducer
    def collect(state, action: Earned):
        return Purse(state.coins + action.coins, state.by_day.set(len(state.by_day), (action.coins,)))

    @game.command
    def earn(room, command: Earn):
        yield Earned(room.player, command.coins)

    room = TestRoom(game)
    ann = room.join("ann")
    room.advance(5)
    ann.send(Earn(2))
    ann.send(Earn(3))
    return room


class Wallet(State):
    cents: int = 0


class Paid(Action):
    player: PlayerId
    cents: int


def third_version(actions=True, slices=True):
    game = Game("bank", seats=1, version=3)

    @game.private(Wallet).reducer
    def collect(state, action: Paid):
        return Wallet(state.cents + action.cents)

    if actions:
        game.upcast("Earned", version=1)(lambda args: {**args, "coins": args["coins"] * 100})
        game.upcast("Earned", version=2, renamed_to="Paid")(
            lambda args: {"player": args["player"], "cents": args["coins"]}
        )
    if slices:
        game.upcast("purse", version=1, renamed_to="wallet")(lambda old: {"coins": old["coins"] * 100})
        game.upcast("wallet", version=2)(lambda old: {"cents": old["coins"]})
    return game


def machine_of(game, log=()):
    machine = Machine(game, Random(), pytest.fail)
    for stored in log:
        machine.replay(read_entry(stored))
    return machine


def test_a_snapshot_gives_the_same_room_as_the_log(old):
    restored = machine_of(old.game)
    restored.restore(encode(old.machine.snapshot()))
    assert restored.state == machine_of(old.game, old.log).state == old.machine.state
    assert (restored.seq, restored.at) == (len(old.log), 5)


def test_an_old_log_is_brought_forward_a_version_at_a_time(old):
    assert machine_of(third_version(), old.log).view("ann")["wallet"] == Wallet(500)


def test_an_old_snapshot_is_brought_forward(old):
    machine = machine_of(third_version())
    machine.restore(encode(old.machine.snapshot()))
    assert machine.view("ann")["wallet"] == Wallet(500)


def test_a_rolled_over_log_is_brought_forward(old):
    first_entry = machine_of(old.game, old.log).roll_over()
    assert machine_of(third_version(), [first_entry]).view("ann")["wallet"] == Wallet(500)


def test_a_snapshot_without_upcasters_gives_way_to_the_log(old):
    machine = machine_of(third_version(slices=False))
    with pytest.raises(ReplayError, match="snapshot cannot be used"):
        machine.restore(encode(old.machine.snapshot()))
    assert (machine.seq, machine.members.seats) == (0, ())


def test_a_missing_upcaster_is_reported_with_the_entry_and_the_action(old):
    with pytest.raises(ReplayError, match=r"entry 3, action Earned.*upcaster"):
        machine_of(third_version(actions=False), old.log)


def test_older_code_refuses_what_newer_code_wrote(old):
    game = third_version()

    @game.on
    def pay(room, action: Joined):
        yield Paid(action.player, 1)

    newer = TestRoom(game)
    newer.join("ann")
    with pytest.raises(ReplayError, match="version 3 of bank wrote it"):
        machine_of(old.game, newer.log)
    with pytest.raises(ReplayError, match="version 3 of bank wrote it"):
        machine_of(old.game).restore(encode(newer.machine.snapshot()))


def test_a_gap_or_damage_in_the_log_is_reported(old):
    with pytest.raises(ReplayError, match="expected entry 2"):
        machine_of(old.game, [old.log[0], old.log[2]])
    with pytest.raises(ReplayError, match="damaged"):
        machine_of(old.game, [old.log[0][:-5]])
