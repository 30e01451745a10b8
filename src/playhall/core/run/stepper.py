"""A room's fixed step: when the next is due, the inputs that it consumes, and the past that players saw."""

from collections import deque
from collections.abc import Callable, Mapping
from copy import copy
from random import Random
from typing import Any, TypeAlias

from msgspec.structs import astuple

from playhall.core.declare.context import BotView, CommandT, Context, Reader
from playhall.core.declare.declarations import Actions, Command, PlayerId, Replacement
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import RoomState
from playhall.core.declare.stepping import InputRule, PredictedStep
from playhall.core.members.roster import Members
from playhall.core.run.inputs import InputBuffer

CATCH_UP_STEPS_MAX = 5
FAULTS_IN_A_ROW_MAX = 3
FAULT_PAUSE_SECONDS = 1.0

ViewOf: TypeAlias = Callable[[PlayerId], RoomState]


class Stepper:
    def __init__(self, rules: Rules) -> None:
        assert rules.tick is not None
        self._tick, self._inputs = rules.tick, rules.inputs
        self.input_name = rules.inputs.name if rules.inputs else None
        self.due: float | None = None  # None unless someone is connected to a game in play.
        self.at = 0.0  # The time of the last step.
        self.send_due = False
        self.taken: Mapping[PlayerId, Any] = {}  # The inputs of the step that is running.
        self._origin, self._count = 0.0, 0  # Steps are counted from an origin, so no error adds up.
        self._faults = 0
        self._buffers: dict[PlayerId, InputBuffer] = {}  # Of the seated people.
        self._bots: dict[PlayerId, str] = {}  # Their levels.
        self._held: dict[PlayerId, tuple[Command, float]] = {}  # Each bot's input, and until when.
        self._sent: deque[tuple[float, RoomState]] = deque()

    def fork(self) -> "Stepper":
        twin = copy(self)
        vars(twin).update(
            _buffers={player: buffer.fork() for player, buffer in self._buffers.items()},
            _held=self._held.copy(),
            _sent=self._sent.copy(),
        )
        return twin

    def follow(self, members: Members, now: float) -> None:
        """Start or stop, as people come and go and the game begins and ends."""
        people = members.people
        if members.phase != "playing" or not any(who.online and not who.bot for who in people.values()):
            self.due, self._buffers, self._bots, self._held = None, {}, {}, {}
            self._sent.clear()
            return
        if self.due is None:
            self._count_from(now)
        if (rule := self._inputs) is not None:
            self._bots = {seat: level for seat in members.seats if (level := people[seat].bot) in rule.bots}
            self._held = {bot: held for bot, held in self._held.items() if bot in self._bots}
            self._buffers = {
                seat: self._buffers.get(seat) or InputBuffer(rule, self._tick.hz)
                for seat in members.seats
                if seat not in self._bots
            }

    def _count_from(self, origin: float) -> None:
        self._origin, self._count = origin, 0
        self.due = origin + 1 / self._tick.hz

    def offer(
        self, player: PlayerId, tab: str | None, command: Command, number: int | None, seen: float | None
    ) -> None:
        """An input from someone without a seat, or outside play, is dropped: it may have been on its way."""
        if (buffer := self._buffers.get(player)) is not None:
            buffer.offer(tab, command, number, seen)

    def begin(self, now: float) -> float:
        """The time of the step that is due. After a stall, all but the last few are dropped."""
        assert self.due is not None
        hz, send_hz = self._tick.hz, self._tick.send_hz
        count = max(self._count + 1, int((now - self._origin) * hz) - CATCH_UP_STEPS_MAX + 1)
        self.send_due |= count * send_hz // hz != self._count * send_hz // hz
        self._count = count
        self.at, self.due = round(self._origin + count / hz, 3), self._origin + (count + 1) / hz
        return self.at

    def end(self, failed: bool) -> None:
        """A tick that always fails is tried once a second, so that its faults do not flood the log."""
        self.taken = {}
        self._faults = self._faults + 1 if failed else 0
        if self._faults >= FAULTS_IN_A_ROW_MAX and self.due is not None:
            self._count_from(self.at + FAULT_PAUSE_SECONDS)

    def perform(self, room: Context, view_of: ViewOf) -> Actions:
        """The handler of one step."""
        if (rule := self._inputs) is not None:
            yield self._take_inputs(rule, room, view_of)
            if rule.predicted is not None:
                yield self._move_bodies(rule.predicted, room)
        if self._tick.handle is not None:
            return (yield from self._tick.handle(room) or ())

    def _take_inputs(self, rule: InputRule, room: Context, view_of: ViewOf) -> Replacement:
        taken: dict[PlayerId, Command] = {}
        receipts, receipt, now = {}, rule.receipts.kind, room.now
        for player in room.seats:
            buffer = self._buffers.get(player)
            if buffer is None:
                taken[player] = self._steer_bot(rule, player, room, view_of)
                continue
            if (command := buffer.take(now)) is not None:
                taken[player] = command
            receipts[player] = receipt(buffer.taken, len(buffer.waiting))
        self.taken = taken
        return Replacement(rule.receipts.name, None, Map(receipts))

    def _steer_bot(self, rule: InputRule, bot: PlayerId, room: Context, view_of: ViewOf) -> Command:
        held = self._held.get(bot)
        if held is None or held[1] <= room.now:
            steer, every_seconds = rule.bots[self._bots[bot]]
            self._held[bot] = rule.blank, room.now + FAULT_PAUSE_SECONDS  # Should it fail.
            command = steer(BotView(view_of(bot), bot, room.random))
            if type(command) is not type(rule.blank):
                raise TypeError(f"`{steer.__name__}` returned {command!r:.80}. It must return a {rule.name}.")
            held = self._held[bot] = command, room.now + every_seconds - 0.002
        return held[0]

    def _move_bodies(self, predicted: PredictedStep, room: Context) -> Replacement:
        piece, step, mutable, _ = predicted
        copies: Any = room[piece]
        before, after, kind, seconds = copies.to_dict(), {}, piece.kind, 1 / self._tick.hz
        for player in room.seats:
            body = before.get(player) or kind()
            if (command := self.taken.get(player)) is not None:
                fields = astuple(body)
                draft = mutable(*fields)
                if step(draft, command, seconds) is not None:
                    raise TypeError(f"`{step.__name__}` returned a value. It changes the body in place.")
                if (moved := astuple(draft)) != fields:
                    body = kind(*moved)
            after[player] = body
        return Replacement(piece.name, None, copies if after == before else Map(after))

    def note_sent(self, at: float, state: RoomState) -> None:
        self.send_due = False
        if self._inputs is not None and self.due is not None:
            sent = self._sent
            sent.append((at, state))
            while len(sent) > 1 and sent[1][0] <= at - self._inputs.rewind_seconds:
                sent.popleft()

    def seen_by(self, player: PlayerId, now: float) -> RoomState | None:
        """The update that was nearest to what the player had on screen. None stands for the present."""
        buffer = self._buffers.get(player)
        if buffer is None or not buffer.lag_seconds or not self._sent:
            return None
        latest = now - buffer.lag_seconds + 0.5 / self._tick.send_hz
        for at, state in reversed(self._sent):
            if at <= latest:
                return state
        return self._sent[0][1]


class SteppedContext(Context):
    """What every handler gets in a game that has a tick."""

    __slots__ = ("_stepper",)

    def __init__(
        self, stepper: Stepper, state: RoomState, now: float, random: Random, player: PlayerId | None
    ) -> None:
        self._stepper, self._state, self.now, self.random = stepper, state, now, random
        if player is not None:
            self.player = player

    def inputs(self, kind: type[CommandT]) -> Mapping[PlayerId, CommandT]:
        if kind.__name__ != self._stepper.input_name:
            raise TypeError(f"{kind.__name__} is not this game's input. Declare it with game.inputs(...).")
        return self._stepper.taken

    def seen_by(self, player: PlayerId) -> Reader:
        state = self._stepper.seen_by(player, self.now)
        return self if state is None else Reader(state)
