"""Real-time multiplayer games in Python. These names are the authoring API."""

from msgspec import Meta

from playhall import _compiled as _compiled  # First, since it decides which modules the rest load.
from playhall.core.declare.context import BotView, Context, PlayerView, Reader, Room, Sample
from playhall.core.declare.declarations import (
    ALL,
    Action,
    Actions,
    Command,
    DeclarationError,
    PlayerId,
    Refused,
    ServerCommand,
    State,
    field,
    replace,
    require,
    to,
)
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.game import Game
from playhall.core.declare.phrases import Phrase, t, tn
from playhall.core.declare.slices import DerivedSlice, PrivateSlice, Slice
from playhall.core.declare.ticks import Inputs
from playhall.core.declare.translators import Link, Translator
from playhall.core.members.membership import AddBot, Leave, RemoveBot, Rename, Sit, Start
from playhall.core.members.names import clean_text, name_key
from playhall.core.members.party import PlayhallStartNow
from playhall.core.members.roster import (
    CameBack,
    Configured,
    Created,
    Finished,
    Joined,
    Kicked,
    Left,
    Member,
    Members,
    OriginNoted,
    OwnerChanged,
    PlayhallTakenOver,
    Readied,
    Renamed,
    Seated,
    Started,
    WentOffline,
    members,
)
from playhall.core.results.records import PlayhallRecordRead
from playhall.core.results.result import Participant, PlayhallResult, Result, YourTurn
from playhall.core.results.today import PlayhallDayBegan

__all__ = [
    "ALL",
    "Action",
    "Actions",
    "AddBot",
    "BotView",
    "CameBack",
    "Command",
    "Configured",
    "Context",
    "Created",
    "DeclarationError",
    "DerivedSlice",
    "Finished",
    "Game",
    "Inputs",
    "Joined",
    "Kicked",
    "Leave",
    "Left",
    "Link",
    "Map",
    "Member",
    "Members",
    "Meta",
    "OriginNoted",
    "OwnerChanged",
    "Participant",
    "Phrase",
    "PlayerId",
    "PlayerView",
    "PlayhallDayBegan",
    "PlayhallRecordRead",
    "PlayhallResult",
    "PlayhallStartNow",
    "PlayhallTakenOver",
    "PrivateSlice",
    "Reader",
    "Readied",
    "Refused",
    "RemoveBot",
    "Rename",
    "Renamed",
    "Result",
    "Room",
    "Sample",
    "Seated",
    "ServerCommand",
    "Sit",
    "Slice",
    "Start",
    "Started",
    "State",
    "Translator",
    "WentOffline",
    "YourTurn",
    "clean_text",
    "field",
    "members",
    "name_key",
    "replace",
    "require",
    "t",
    "tn",
    "to",
]
