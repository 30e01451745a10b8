"""The events that a game's hook has yet to take. One leaves the store only after the hook has returned."""

from collections.abc import AsyncIterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from playhall.core.declare.codec import decoder, encode, to_json
from playhall.core.declare.game import Game
from playhall.core.results.result import Result, YourTurn
from playhall.results.rows import key, pages_under, read
from playhall.storage.results import ResultStore


class Delivery(Struct, omit_defaults=True):
    event: Result[Any] | YourTurn
    attempts: int = 0
    error: str | None = None  # Why the last attempt failed.


def delivery_key(game: str, due: float, event_id: int) -> str:
    """`due` is on the hall's uptime."""
    return key("hook", game, int(due * 1000), event_id)


def with_typed_details(game: Game, result: Result[Any]) -> Result[Any]:
    """Raises if they no longer fit their class."""
    kind, details = game.result_rules.details, result.details
    if kind is None or details is None:
        return result
    for step in range(result.version, game.version):
        if upcaster := game.versions.upcasters.get((step, kind.__name__)):
            details = upcaster.upgrade(to_json(details))
    return replace(result, details=decoder(kind)(encode(details)))


async def deliver(game: Game, event: Result[Any] | YourTurn) -> None:
    """Raises what the hook raises. An event that the game no longer has a hook for is dropped."""
    if hook := game.result_rules.hooks.get(type(event)):
        await hook(with_typed_details(game, event) if isinstance(event, Result) else event)


async def waiting_deliveries(store: ResultStore) -> AsyncIterator[tuple[str, Delivery]]:
    async for page in pages_under(store, "hook"):
        for row, stored in page:
            yield row, read(stored, Delivery)
