"""Which node runs a command of the host's. `playhall rooms` joins as a node without games, and asks."""

from typing import TypeVar

from playhall.calls import Call
from playhall.cluster.calls import NodeLeft
from playhall.cluster.node import Node
from playhall.core.declare.declarations import Refused
from playhall.hall.admin import NEED_THE_GAME, Admin
from playhall.storage.interface import RoomKey

R = TypeVar("R")


async def operate(node: Node, wish: Call[R]) -> R:
    """Run a call to `Admin`. Raises `Refused` or `StorageError`."""
    if wish.method in NEED_THE_GAME:
        return await _ask_with_game(node, RoomKey(*wish.arguments[:2]), wish)
    if wish.method is Admin.delete:
        return await _delete(node, RoomKey(*wish.arguments), wish)
    return await wish.on(Admin(node.hall))


async def _delete(node: Node, key: RoomKey, wish: Call[R]) -> R:
    before = await node.hall.storage.find_room(key)
    result = await node.hall.at_holder(key, wish)
    if before and (after := await node.hall.storage.find_room(key)) and after.id == before.id:
        raise Refused("restarting", f"A node has just opened {key.game}/{key.name}. Try again.")
    return result


async def _ask_with_game(node: Node, key: RoomKey, wish: Call[R]) -> R:
    """Ask the room's holder, or else the first node that can load it."""
    holder = await node.holder(key)
    for other in await node.others() if holder is None else [holder]:
        try:
            return await node.ask(other, wish)
        except NodeLeft:
            if holder is not None:
                raise
        except Refused as refusal:
            if refusal.code != "unknown_game":
                raise
    raise Refused("stopped", f"That needs a running node that serves {key.game}, and there is none.")
