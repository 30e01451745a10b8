"""The commands, state and actions of polls."""

from typing import Annotated, TypeAlias

from playhall import Action, Command, Meta, Phrase, PlayerId, State, replace
from playhall.social.parameters import Value

Subject: TypeAlias = int | str | None
"""What an option would apply to just now, such as the number of the round."""


class _Choice(Command):
    option: Annotated[str, Meta(max_length=200)]
    values: Annotated[tuple[Value, ...], Meta(max_length=32)] = ()
    about: Subject = None  # As the sender saw it. It is refused if the room has moved on.


class PlayhallPropose(_Choice):
    """Put an option to the vote."""


class PlayhallSetOption(_Choice):
    """Apply an option at once, as an owner."""


class PlayhallVote(Command):
    """Vote in the poll that has this number."""

    poll: int
    yes: bool


class PollSettings(State):
    poll_time: Annotated[int, Meta(ge=30, le=86_400, description="Seconds that a poll stays open")] = 120


class Poll(State):
    question: str
    option: str
    values: tuple[Value, ...]
    proposer: PlayerId
    opened_at: float
    deadline: float
    voters: tuple[PlayerId, ...]
    yes: tuple[PlayerId, ...] = ()
    no: tuple[PlayerId, ...] = ()
    number: int = 0
    about: Subject = None
    yes_min: int = 1
    deed: Phrase | None = None  # What the question asks for, to be translated.


class Polling(State):
    poll: Poll | None = None
    last_number: int = 0


class PollOpened(Action):
    poll: Poll


class Voted(Action):
    player: PlayerId
    yes: bool


class PollClosed(Action):
    passed: bool


def reduce_polling(state: Polling, action: PollOpened | Voted | PollClosed) -> Polling:
    match action, state.poll:
        case PollOpened(opened), _:
            return Polling(opened, opened.number)
        case Voted(player, True), Poll() as poll:
            return replace(state, poll=replace(poll, yes=(*poll.yes, player)))
        case Voted(player, False), Poll() as poll:
            return replace(state, poll=replace(poll, no=(*poll.no, player)))
    return replace(state, poll=None)
