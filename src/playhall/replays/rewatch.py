"""A finished game or round as one viewer saw it: the welcome and the updates that they would have got."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from msgspec import Raw, Struct

from playhall.core.declare.codec import encode
from playhall.core.declare.context import Reader
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.declare.rules import RoundsRule
from playhall.core.declare.slices import RoomState
from playhall.core.replicate.replication import Replicator
from playhall.core.replicate.views import Views
from playhall.core.run.entries import ReplayError, read_entry
from playhall.core.run.reduction import Effect
from playhall.core.run.transition import Transition
from playhall.replays.changes import replaying_machine
from playhall.replays.history import Histories, Pace
from playhall.replays.links import PREFIX, Span, read_pass, write_pass
from playhall.storage.interface import RoomKey

REPLAY_BYTES_MAX = 4 * 1024 * 1024
EARLIER_LOGS_MAX = 100
_STARTS_KEPT_MAX = 4096
_GAMES = RoundsRule(lambda room: room.members.round, lambda room: room.members.phase == "playing")


class Rewatch(Struct):
    you: PlayerId
    at: float
    state: Raw
    took_part: bool = False  # The viewer was in the room.
    updates: list[Raw] = []
    cut: bool = False  # It was too long, and the end is missing.
    link: str = ""  # To share, relative to the pages' base.


class _Start(NamedTuple):
    numbers: dict[str, int]  # How many games and rounds had begun before a log.
    follows: str | None


def spans_of(game: Game) -> dict[str, RoundsRule]:
    """What can be rewatched, by the word that a link uses."""
    return {"game": _GAMES} | ({"round": game.rules.rounds} if game.rules.rounds else {})


def _missing() -> Refused:
    return Refused("unknown_replay", "It was never played here, or it is no longer kept.")


def _without(blanks: RoomState, game: Game, transition: Transition) -> Transition:
    """As if those slices had stayed blank, and the actions that are only for them had not happened."""

    def is_kept(effect: Effect) -> bool:
        reducers = game.rules.actions_by_name[effect.name].reducers
        return not reducers or any(reducer.name not in blanks for reducer in reducers)

    changed = {name: piece for name, piece in transition.changed.items() if name not in blanks}
    effects = list(filter(is_kept, transition.effects))
    return Transition(transition.at, transition.before | blanks, transition.after | blanks, changed, effects)


class Rewatcher:
    def __init__(self, histories: Histories) -> None:
        self._histories = histories
        self._starts: dict[int, _Start] = {}

    async def rewatch(self, game: Game, room: str, kind: str, number: int, viewer: PlayerId) -> Rewatch:
        """`room` is a name or a shared link's pass. Raises `Refused`, `ReplayError` or `StorageError`."""
        span, key = Span(game.name, kind, number), self._histories.storage.signing_key
        if kind not in spans_of(game):
            raise _missing()
        if room.startswith(PREFIX):
            logs = read_pass(key, span, room)
            if not logs or not await self._histories.storage.log_length(
                logs[0]
            ):  # Histories outlast deletion.
                raise _missing()
            return await self._record(game, logs, span, viewer, with_talk=False)
        logs = await self._logs_from(game, room, kind, number)
        replay = await self._record(game, logs, span, viewer, with_talk=True)
        if replay.took_part or not any(piece.off_record for piece in game.rules.slices.values()):
            return replay
        return await self._record(game, logs, span, viewer, with_talk=False)

    async def _record(
        self, game: Game, logs: list[int], span: Span, viewer: PlayerId, with_talk: bool
    ) -> Rewatch:
        rounds, number = spans_of(game)[span.kind], span.number
        blanks = {
            name: piece.initial()
            for name, piece in game.rules.slices.items()
            if piece.off_record and not with_talk
        }
        views = Views(game.rules)
        replay, size_bytes, replicator = None, 0, Replicator(game.rules, views)
        async for log_id, whole in self._transitions(game, logs, rounds, number):
            state = Reader(whole.after)
            transition = _without(blanks, game, whole) if blanks else whole
            if replay is None:
                if rounds.number(state) < number:
                    continue
                if rounds.number(state) > number:
                    break
                views.now = transition.at
                replay = Rewatch(viewer, transition.at, Raw(encode(views.whole(transition.after, viewer))))
            elif not replay.cut and (update := replicator.updates(transition, viewer).to(viewer)):
                replay.updates.append(Raw(update))
                size_bytes += len(update)
            replay.took_part |= viewer in state.members.people
            if rounds.number(state) != number or not rounds.playing(state):
                shared = write_pass(self._histories.storage.signing_key, span, logs[: logs.index(log_id) + 1])
                replay.link = f"replay/{game.name}/{shared}/{span.kind}/{number}"
                return replay
            replay.cut = size_bytes > REPLAY_BYTES_MAX
        if replay is None:
            raise _missing()
        raise Refused(
            "still_playing",
            "This game can be rewatched once it is over."
            if span.kind == "game"
            else "This round can be rewatched once it is over.",
        )

    async def _transitions(
        self, game: Game, logs: list[int], span: RoundsRule, number: int
    ) -> AsyncIterator[tuple[int, Transition]]:
        def reached(state: RoomState) -> bool:
            return span.number(Reader(state)) >= number

        pace = Pace()
        for log_id in logs:
            history = await self._histories.open(game, log_id)
            machine = history.machine_before(reached)
            while machine.seq < history.last_seq:
                entry = read_entry(history.entries[machine.seq])
                transition = machine.replay(entry)
                if entry.base is None:
                    yield log_id, transition
                await pace.breathe()
            if history.failure is not None:
                raise ReplayError(str(history.failure))

    async def _logs_from(self, game: Game, room: str, kind: str, number: int) -> list[int]:
        """The room's logs, oldest first, from the one in which that game or round begins."""
        logs: list[int] = []
        name: str | None = room
        while name is not None and len(logs) <= EARLIER_LOGS_MAX:
            record = await self._histories.storage.find_room(RoomKey(game.name, name))
            if record is None:
                break
            logs.insert(0, record.id)
            start = await self._start_of(game, record.id)
            if start.numbers[kind] < number:
                return logs
            name = start.follows
        return []

    async def _start_of(self, game: Game, log_id: int) -> _Start:
        if log_id not in self._starts:
            machine, follows = replaying_machine(game), None
            stored = await anext(self._histories.storage.stream_log(log_id), None)
            if stored is not None and (first := read_entry(stored)).base is not None:
                machine.replay(first)
                follows = first.follows
            if len(self._starts) >= _STARTS_KEPT_MAX:
                del self._starts[next(iter(self._starts))]
            numbers = {kind: span.number(Reader(machine.state)) for kind, span in spans_of(game).items()}
            self._starts[log_id] = _Start(numbers, follows)
        return self._starts[log_id]
