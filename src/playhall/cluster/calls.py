"""Calls between nodes, over the bus."""

import asyncio
import logging
from itertools import count
from typing import TypeVar

from msgspec import Raw

from playhall.calls import Call, Dispatcher
from playhall.cluster.envelopes import Answer, Ask
from playhall.cluster.interface import Bus, NodeLeases
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.hall.session import STORAGE_UNAVAILABLE
from playhall.storage.interface import StorageError

log = logging.getLogger("playhall")

ANSWER_SECONDS = 15
_LABEL = "steward", "", ""  # Under it, a node of version 0.1 answers the calls to `Admin`.

R = TypeVar("R")


class NodeLeft(Refused):
    pass


class RemoteCalls:
    def __init__(self, dispatcher: Dispatcher, bus: Bus, leases: NodeLeases) -> None:
        self._dispatcher = dispatcher
        self._bus = bus
        self._leases = leases
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Answer]] = {}

    async def ask(self, node: int, wish: Call[R]) -> R:
        """Raises `Refused`. If no answer came, the call may still have been run."""
        number, request = next(self._numbers), encode((wish.name, wish.arguments))
        answered = self._waiting[number] = asyncio.get_running_loop().create_future()
        self._bus.post(node, lambda: Ask(self._bus.node, number, *_LABEL, request))
        try:
            for _ in range(ANSWER_SECONDS):
                await asyncio.wait([answered], timeout=1)
                if answered.done():
                    break
                if not await self._leases.is_live(node):
                    raise NodeLeft("restarting", "That node has left the cluster. Try again.")
            else:
                raise Refused("restarting", "A node of the cluster did not answer. Try again soon.")
        except StorageError:
            raise STORAGE_UNAVAILABLE.with_traceback(None) from None
        finally:
            del self._waiting[number]
        answer: Answer = answered.result()
        if answer.refusal is not None:
            raise Refused(*answer.refusal)
        return wish.read_result(answer.body)

    def answered(self, answer: Answer) -> None:
        waiting = self._waiting.get(answer.number)
        if waiting is not None and not waiting.done():
            waiting.set_result(answer)

    async def answer(self, ask: Ask) -> None:
        answer = Answer(ask.number, b"")
        try:
            if ask.label != _LABEL[0]:
                raise Refused("unknown_call", "That node runs another version of Playhall.")
            name, arguments = decoder(tuple[str, Raw])(ask.request)
            answer.body = await self._dispatcher.answer(name, bytes(arguments))
        except Refused as refusal:
            answer.refusal = refusal.code, refusal.message
        except StorageError as error:
            answer.refusal = STORAGE_UNAVAILABLE.code, str(error)
        except Exception:
            log.exception("A call from another node failed.")
            answer.refusal = "game_error", "It failed on another node, whose log says why."
        self._bus.post(ask.sender, lambda: answer)
