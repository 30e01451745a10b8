"""`TurnClock`: what happens when the time for a turn runs out, on a weak connection or among friends."""

from collections.abc import Callable
from functools import wraps
from typing import Literal, TypeAlias

from playhall import (
    Action,
    Actions,
    CameBack,
    Command,
    Context,
    Game,
    PlayerId,
    Reader,
    Room,
    Started,
    State,
    WentOffline,
    replace,
    require,
)

ROLL_CALL_SECONDS = 2.0
OUTAGE_SECONDS_MIN = 3.0  # A reload or a restart of the server is over sooner.
OUTAGE_SECONDS_MAX = 60.0  # Someone who has been gone for longer is not about to be back.

Stage: TypeAlias = Literal["roll_call", "allowance", "overdue"]


class Overtime(State):
    """A turn that goes on past its deadline."""

    player: PlayerId
    deadline: float  # The game's own. Once that moves, this is void.
    stage: Stage
    until: float | None


class PlayhallClock(State):
    overtime: Overtime | None = None
    spent: tuple[PlayerId, ...] = ()  # Who has had their allowance in this game.


class PlayhallPresence(State):
    pages: tuple[PlayerId, ...] = ()  # Seated players whose client answers a roll call.
    dropped_at: float | None = None  # When the player on turn went offline.
    interrupted: float | None = None  # The deadline of a turn that had an outage in it.


class PlayhallPresent(Command):
    """This client answers roll calls. With the deadline of the turn, it answers one."""

    deadline: float | None = None


class PlayhallClaim(Command):
    """End the turn that was due at this deadline, as a timeout."""

    deadline: float


class PlayhallOvertimeGiven(Action):
    overtime: Overtime


class PlayhallPresenceNoted(Action):
    presence: PlayhallPresence


def reduce_clock(state: PlayhallClock, action: PlayhallOvertimeGiven | Started) -> PlayhallClock:
    if isinstance(action, Started):
        return PlayhallClock()
    overtime = action.overtime
    spent = (*state.spent, overtime.player) if overtime.stage == "allowance" else state.spent
    return PlayhallClock(overtime, spent)


def reduce_presence(state: PlayhallPresence, action: PlayhallPresenceNoted) -> PlayhallPresence:
    return action.presence


class TurnClock:
    """A timer for turns, which runs `timeout` when `deadline` has passed for the player whose `turn` it is.

    One who lost the connection on their turn first gets `allowance_seconds` more, once a game.
    Among friends, `timeout` runs only if another player claims the win.
    """

    def __init__(
        self,
        game: Game,
        *,
        turn: Callable[[Reader], PlayerId | None],
        deadline: Callable[[Reader], float | None],
        timeout: Callable[[Room], Actions],
        allowance_seconds: float = 15.0,
    ) -> None:
        self._turn, self._deadline, self._timeout = turn, deadline, timeout
        self._allowance_seconds = allowance_seconds
        stored = (PlayhallClock, PlayhallPresence, PlayhallOvertimeGiven, PlayhallPresenceNoted)
        game.add_on("playhall.clock", owns=stored)
        self._clock = game.common(PlayhallClock)
        self._clock.reducer(reduce_clock)
        self._presence = game.server(PlayhallPresence)
        self._presence.reducer(reduce_presence)
        # Logs, the inspector and errors know a timer by its function's name, which should be the author's.
        game.timer(self._due)(wraps(timeout)(lambda room: self._time_is_up(room)))
        game.command(anytime=True)(self._present)
        game.command(self._claim)
        game.on(self._note_outage)

    @staticmethod
    def among_friends(room: Reader) -> bool:
        """Whether this is a game with friends or bots from the lobby, whose first move needs no clock."""
        return room.members.casual and not room.members.listed

    def _overtime(self, room: Reader) -> Overtime | None:
        overtime = room[self._clock].overtime
        if overtime and (overtime.player, overtime.deadline) == (self._turn(room), self._deadline(room)):
            return overtime
        return None

    def _is_at(self, room: Reader, stage: Stage, deadline: float | None) -> bool:
        overtime = self._overtime(room)
        return overtime is not None and (overtime.stage, overtime.deadline) == (stage, deadline)

    def _due(self, room: Reader) -> float | None:
        overtime = self._overtime(room)
        return self._deadline(room) if overtime is None else overtime.until

    def _time_is_up(self, room: Room) -> Actions:
        """A silent outage takes long to show, so the roll is called: a page that is there says so."""
        player, presence, deadline = self._turn(room), room[self._presence], self._deadline(room)
        member = None if player is None else room.members.people.get(player)
        if member is not None and player not in room[self._clock].spent:
            unanswered = self._is_at(room, "roll_call", deadline)
            if member.offline_at is not None and room.now - member.offline_at > OUTAGE_SECONDS_MAX:
                return self._expire(room)
            if unanswered or not member.online or presence.interrupted == deadline:
                return self._extend(room, "allowance", room.now + self._allowance_seconds)
            if player in presence.pages:
                return self._extend(room, "roll_call", room.now + ROLL_CALL_SECONDS)
        return self._expire(room)

    def _expire(self, room: Room) -> Actions:
        if self.among_friends(room) and self._turn(room) is not None:
            return self._extend(room, "overdue", None)
        return self._timeout(room)

    def _extend(self, room: Room, stage: Stage, until: float | None) -> Actions:
        player, deadline = self._turn(room), self._deadline(room)
        assert player is not None and deadline is not None
        yield PlayhallOvertimeGiven(Overtime(player, deadline, stage, until))

    def _present(self, room: Context, command: PlayhallPresent) -> Actions:
        presence = room[self._presence]
        if room.player not in presence.pages:
            seated = tuple(player for player in presence.pages if player in room.seats)
            yield PlayhallPresenceNoted(replace(presence, pages=(*seated, room.player)))
        on_turn = room.members.phase != "finished" and room.player == self._turn(room)
        if on_turn and self._is_at(room, "roll_call", command.deadline):
            yield from self._expire(room)

    def _claim(self, room: Context, command: PlayhallClaim) -> Actions:
        require(self._is_at(room, "overdue", command.deadline), "not_overdue", "Nobody is out of time now.")
        require(room.player != self._turn(room), "your_turn", "It is your own time that has run out.")
        yield from self._timeout(room)

    def _note_outage(self, room: Room, action: WentOffline | CameBack) -> Actions:
        presence = room[self._presence]
        if action.player != self._turn(room) or (deadline := self._deadline(room)) is None:
            return
        if isinstance(action, WentOffline):
            yield PlayhallPresenceNoted(replace(presence, dropped_at=room.now))
            return
        # With no drop on record, they were offline already when their turn began.
        brief = presence.dropped_at is not None and room.now - presence.dropped_at < OUTAGE_SECONDS_MIN
        interrupted = presence.interrupted if brief else deadline
        yield PlayhallPresenceNoted(replace(presence, dropped_at=None, interrupted=interrupted))
