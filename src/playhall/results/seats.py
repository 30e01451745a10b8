"""The open games in "Your games".

A room writes a row when someone sits down, when play starts and when it leaves memory. While it is in
memory it is asked instead, so a move writes nothing.
"""

from collections.abc import Iterable

from msgspec import Struct

from playhall.core.declare.codec import encode, to_json
from playhall.core.declare.declarations import PlayerId
from playhall.core.members.roster import BOT_PREFIX, Members, members
from playhall.core.results.events import waited_for
from playhall.core.run.machine import Machine
from playhall.core.run.transition import Transition
from playhall.results.rows import key

NAMES_MAX = 8


class OpenGame(Struct):
    game: str
    room: str
    your_turn: bool
    phase: str
    others: list[str]  # The names of the first few.
    seated: int
    at_unix: float  # Of the last thing that happened there.
    preset: str = ""  # The one whose values the room has.


class Seat(Struct, array_like=True):
    log: int  # Tells the room from a later one of the same name.
    game: OpenGame


def seat_key(player: PlayerId, game: str, room: str) -> str:
    return key("open", player, game, room)


def _preset_of(machine: Machine) -> str:
    """Of those that fit the room's settings, the one that sets the most."""
    presets = machine.game.presets
    if not presets:
        return ""
    values: dict[str, object] = {}
    for piece in machine.game.settings_slices:
        values |= to_json(machine.state[piece.name])
    fitting = [label for label, wanted in presets.items() if wanted and values | to_json(wanted) == values]
    return max(fitting, key=lambda label: len(presets[label]), default="")


def open_games(
    machine: Machine, room: str, players: Iterable[PlayerId], unix: float
) -> dict[PlayerId, OpenGame | None]:
    """The room as each of these lists it; None for one who does not."""
    state = machine.members
    seats = set(() if state.phase == "finished" else state.seats)
    waited, preset = waited_for(machine, machine.state), _preset_of(machine)

    def listed(player: PlayerId) -> OpenGame:
        others = [state.people[each].name for each in state.seats[: NAMES_MAX + 1] if each != player]
        game, your_turn = machine.game.name, player in waited
        return OpenGame(game, room, your_turn, state.phase, others[:NAMES_MAX], len(seats), unix, preset)

    return {player: listed(player) if player in seats else None for player in players}


def seat_rows(
    machine: Machine, room: str, log: int, players: Iterable[PlayerId], unix: float
) -> dict[str, bytes | None]:
    people = [player for player in players if not player.startswith(BOT_PREFIX)]
    return {
        seat_key(player, machine.game.name, room): encode(Seat(log, listed)) if listed else None
        for player, listed in open_games(machine, room, people, unix).items()
    }


def reseated(transition: Transition) -> Iterable[PlayerId]:
    """Those whose rows it outdates."""
    before: Members = transition.before[members.name]
    after: Members = transition.after[members.name]
    if before.phase != after.phase:
        return dict.fromkeys((*before.seats, *after.seats))
    if before.seats is after.seats or after.phase == "finished":
        return ()
    return sorted({*before.seats} ^ {*after.seats})
