"""Everything that a host can set. Each field is a flag of `playhall serve` and a PLAYHALL_* variable."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


class Durability(StrEnum):
    POWER = "power"
    PROCESS = "process"


def setting(default: T, help: str, panel: str = "Server", **option: Any) -> T:
    """A field with its help text, and any further arguments for `typer.Option`."""
    metadata = {"help": help, "rich_help_panel": panel, **option}
    return field(default_factory=lambda: default, metadata=metadata)


def limit(default: T, help: str) -> T:
    return setting(default, help, "Limits", min=1)


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = setting("127.0.0.1", "The address to listen on; 0.0.0.0 lets other devices in.")
    port: int = setting(8000, "The port to listen on; 0 picks a free one.", min=0, max=65535)
    prefix: str = setting("", "The path that a proxy serves Playhall under, such as /games.")
    set: list[str] | None = setting(None, "A default for new rooms, such as tictactoe.turn_seconds=30.")
    translators: bool = setting(
        True, "Serve the foreign protocols of games, such as classic Robots, under /ws/."
    )

    data: Path = setting(Path("data"), "The folder that holds the rooms.", "Storage")
    durability: Durability = setting(
        Durability.POWER,
        "What an acknowledged move survives: a power cut, or only the death of the process.",
        "Storage",
        case_sensitive=False,
    )
    idle_room_seconds: float = setting(60.0, "How long an empty room stays in memory.", "Storage", min=0)
    visited_room_seconds: float = setting(
        600.0, "How long an empty room in which nobody sent a command stays on disk.", "Storage", min=0
    )
    log_entries_max: int = setting(50_000, "The length at which a log rolls over.", "Storage", min=10)

    commands_per_second: float = limit(40.0, "Messages that one connection may send.")
    message_bytes_max: int = limit(16 * 1024, "The size of one message from a client.")
    outbox_bytes_max: int = limit(1024 * 1024, "Unsent bytes at which a connection is closed.")
    hello_seconds: float = limit(10.0, "Time that a new connection has to say hello.")
    members_max: int = limit(250, "Players and spectators in one room.")
    job_workers: int = limit(2, "Processes that run jobs and bots.")
