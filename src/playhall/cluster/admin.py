"""The host's commands on a cluster. `playhall rooms` joins as a node without games, and asks the rest."""

import asyncio
from typing import TYPE_CHECKING, Any, TypeVar

from playhall.cluster.errands import NodeLeft
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.members.roster import Member
from playhall.hall.admin import Admin, MemberRow, RoomRow
from playhall.hall.hall import Errand
from playhall.storage.interface import RoomKey

if TYPE_CHECKING:
    from playhall.cluster.hall import ClusterHall

T = TypeVar("T")

ERRAND = "admin"


def admin_errand(admin: Admin) -> Errand:
    async def run(key: RoomKey, request: bytes) -> bytes:
        operation, arguments = decoder(tuple[str, list[Any]])(request)
        return encode(await getattr(admin, operation)(*arguments))

    return run


class ClusterAdmin(Admin):
    _hall: "ClusterHall"

    async def rooms_in_memory(self) -> list[RoomRow]:
        return await self._gather(list[RoomRow], "rooms_in_memory")

    async def people_called(self, who: str) -> list[tuple[PlayerId, Member]]:
        return await self._gather(list[tuple[PlayerId, Member]], "people_called", who)

    async def addresses_of(self, player: PlayerId) -> list[str]:
        return await self._gather(list[str], "addresses_of", player)

    async def enforce_bans(self) -> None:
        await self._ask_all("enforce_bans")

    async def members(self, game: str, room: str) -> list[MemberRow]:
        rows: list[MemberRow] = decoder(list[MemberRow])(await self._ask_with_game("members", game, room))
        return rows

    async def kick(self, game: str, room: str, who: str, seconds: float) -> PlayerId:
        return str(decoder(str)(await self._ask_with_game("kick", game, room, who, seconds)))

    async def delete(self, game: str, room: str) -> None:
        key, storage = RoomKey(game, room), self._hall.storage
        before = await storage.find_room(key)
        node = await self._hall.find_host(key)
        await (super().delete(game, room) if node is None else self._ask(node, "delete", game, room))
        if before and (after := await storage.find_room(key)) and after.id == before.id:
            raise Refused("restarting", f"A node has just opened {game}/{room}. Try again.")

    async def _ask_with_game(self, operation: str, game: str, room: str, *arguments: object) -> bytes:
        """Ask the room's host, or else the first node that can load it."""
        host = await self._hall.find_host(RoomKey(game, room))
        for node in await self._others() if host is None else [host]:
            try:
                return await self._ask(node, operation, game, room, *arguments)
            except NodeLeft:
                if host is not None:
                    raise
            except Refused as refusal:
                if refusal.code != "unknown_game":
                    raise
        raise Refused("stopped", f"That needs a running node that serves {game}, and there is none.")

    async def _gather(self, kind: type[list[T]], operation: str, *arguments: object) -> list[T]:
        return [row for answer in await self._ask_all(operation, *arguments) for row in decoder(kind)(answer)]

    async def _ask_all(self, operation: str, *arguments: object) -> list[bytes]:
        async def ask(node: int) -> bytes | None:
            try:
                return await self._ask(node, operation, *arguments)
            except NodeLeft:  # It has no rooms and no players now.
                return None

        return list(filter(None, await asyncio.gather(*map(ask, await self._others()))))

    async def _others(self) -> set[int]:
        return await self._hall.leases.renew() - {self._hall.leases.node}

    async def _ask(self, node: int, operation: str, *arguments: object) -> bytes:
        return await self._hall.messenger.ask(node, RoomKey("", ""), ERRAND, encode((operation, arguments)))
