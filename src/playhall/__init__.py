"""Real-time multiplayer games in Python. These names are the authoring API."""

from msgspec import Meta

from playhall import _compiled as _compiled  # First, since it decides which modules the rest load.
from playhall.core.context import BotView, Context, Reader, Room
from playhall.core.declarations import (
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
from playhall.core.frozen_map import Map
from playhall.core.game import Game
from playhall.core.members import (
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
    Readied,
    Renamed,
    Seated,
    Started,
    WentOffline,
    members,
)
from playhall.core.membership import AddBot, Leave, RemoveBot, Rename, Sit, Start
from playhall.core.names import clean_text, name_key
from playhall.core.slices import PrivateSlice, Slice
from playhall.core.translators import Link, Translator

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
    "Finished",
    "Game",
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
    "PlayerId",
    "PrivateSlice",
    "Reader",
    "Readied",
    "Refused",
    "RemoveBot",
    "Rename",
    "Renamed",
    "Room",
    "Seated",
    "ServerCommand",
    "Sit",
    "Slice",
    "Start",
    "Started",
    "State",
    "Translator",
    "WentOffline",
    "clean_text",
    "field",
    "members",
    "name_key",
    "replace",
    "require",
    "to",
]
