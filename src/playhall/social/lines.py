"""The chat's state, all of it bounded: recent lines, private lines, mutes and each speaker's pace."""

from typing import Annotated, Literal

from msgspec import UNSET

from playhall import Action, Meta, PlayerId, State, replace
from playhall.social.words import Worded, Wording

LINES_MAX = 100
PRIVATE_LINES_MAX = 20
MUTES_MAX = 500


class ChatSettings(State):
    chat_lines_per_minute: Annotated[int, Meta(ge=1, description="Lines that one player may say")] = 240


class ChatLine(Worded, State):
    """A player's line, with their name and colour at the time; or, without a player, a system line."""

    id: int
    text: str
    player: PlayerId | None = None
    name: str = ""
    color: str = ""
    phrase: Wording = UNSET


class ChatLog(State):
    lines: tuple[ChatLine, ...] = ()
    muted: tuple[PlayerId, ...] = ()  # Those who have left stay in it.

    @property
    def last_id(self) -> int:
        return self.lines[-1].id if self.lines else 0


class PrivateLine(Worded, State):
    id: int
    after: int  # The id of the public line that it follows.
    text: str
    tone: Literal["info", "problem"]
    phrase: Wording = UNSET


class PrivateChat(State):
    lines: tuple[PrivateLine, ...] = ()


class TeamLine(State):
    id: int
    after: int  # The id of the public line that it follows.
    text: str
    player: PlayerId
    name: str
    color: str


class TeamChat(State):
    lines: tuple[TeamLine, ...] = ()


class ChatPace(State):
    """When each recent speaker's allowance will be whole again."""

    rested_at: dict[PlayerId, float] = {}


class MutedOrigins(State):
    """Guests who are new on each connection are muted by where they come from."""

    origins: tuple[str, ...] = ()


class Said(Action):
    player: PlayerId
    name: str
    color: str
    text: str


class SaidToTeam(Action):
    team: str
    after: int
    player: PlayerId
    name: str
    color: str
    text: str


class Announced(Worded, Action, omit_defaults=True):
    text: str
    notice: bool = False  # It also shows over the game, to those whose chat is off the screen.
    phrase: Wording = UNSET


class Told(Worded, Action):
    player: PlayerId
    after: int
    text: str
    tone: Literal["info", "problem"]
    phrase: Wording = UNSET


class PrivateChatCleared(Action):
    player: PlayerId


class MuteChanged(Action):
    player: PlayerId
    muted: bool


class OriginMuteChanged(Action):
    origin: str
    muted: bool


class ChatPaced(Action):
    player: PlayerId
    at: float
    rested_at: float


STORED = (
    *(ChatSettings, ChatLog, PrivateChat, TeamChat, ChatPace, MutedOrigins),
    *(Said, SaidToTeam, Announced, Told, PrivateChatCleared, MuteChanged, OriginMuteChanged, ChatPaced),
)


def reduce_log(state: ChatLog, action: Said | Announced | MuteChanged) -> ChatLog:
    match action:
        case Said(player, name, color, text):
            line = ChatLine(state.last_id + 1, text, player, name, color)
        case Announced(text):
            line = ChatLine(state.last_id + 1, text, phrase=action.phrase)
        case MuteChanged(player, muted):
            return replace(state, muted=_with_mute(state.muted, player, muted))
    return replace(state, lines=(*state.lines, line)[-LINES_MAX:])


def reduce_origins(state: MutedOrigins, action: OriginMuteChanged) -> MutedOrigins:
    return MutedOrigins(_with_mute(state.origins, action.origin, action.muted))


def _with_mute(mutes: tuple[str, ...], who: str, muted: bool) -> tuple[str, ...]:
    others = tuple(other for other in mutes if other != who)
    return (*others, who)[-MUTES_MAX:] if muted else others


def reduce_private(state: PrivateChat, action: Told | PrivateChatCleared) -> PrivateChat:
    if isinstance(action, PrivateChatCleared):
        return PrivateChat()
    number = state.lines[-1].id + 1 if state.lines else 1
    line = PrivateLine(number, action.after, action.text, action.tone, action.phrase)
    return PrivateChat((*state.lines, line)[-PRIVATE_LINES_MAX:])


def reduce_team(state: TeamChat, action: SaidToTeam) -> TeamChat:
    number = state.lines[-1].id + 1 if state.lines else 1
    line = TeamLine(number, action.after, action.text, action.player, action.name, action.color)
    return TeamChat((*state.lines, line)[-LINES_MAX:])


def reduce_pace(state: ChatPace, action: ChatPaced) -> ChatPace:
    busy = {player: at for player, at in state.rested_at.items() if at > action.at}
    return ChatPace({**busy, action.player: action.rested_at})
