"""Asking another node to run one of its hall's errands."""

import asyncio
import logging
from itertools import count

from playhall.cluster.bus import Bus
from playhall.cluster.envelopes import Answer, Ask
from playhall.core.declare.declarations import Refused
from playhall.hall.hall import Hall
from playhall.hall.session import STORAGE_UNAVAILABLE
from playhall.storage.interface import RoomKey, StorageError
from playhall.storage.postgres.leases import Leases

log = logging.getLogger("playhall")

ANSWER_SECONDS = 15


class NodeLeft(Refused):
    pass


class Errands:
    def __init__(self, hall: Hall, bus: Bus, leases: Leases) -> None:
        self._leases = leases
        self._hall = hall
        self._bus = bus
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Answer]] = {}

    async def ask(self, node: int, key: RoomKey, errand: str, request: bytes) -> bytes:
        """Raises `Refused`. If no answer came, the errand may still have been run."""
        number = next(self._numbers)
        answered = self._waiting[number] = asyncio.get_running_loop().create_future()
        self._bus.post(node, lambda: Ask(self._bus.node, number, errand, *key, request))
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
        return answer.body

    def answered(self, answer: Answer) -> None:
        waiting = self._waiting.get(answer.number)
        if waiting is not None and not waiting.done():
            waiting.set_result(answer)

    async def run(self, ask: Ask) -> None:
        answer = Answer(ask.number, b"")
        try:
            errand = self._hall.errands.get(ask.errand)
            if errand is None:
                raise Refused("unknown_errand", f"The node that hosts it was started without {ask.errand}.")
            answer.body = await errand(RoomKey(ask.game, ask.room), ask.request)
        except Refused as refusal:
            answer.refusal = refusal.code, refusal.message
        except StorageError as error:
            answer.refusal = STORAGE_UNAVAILABLE.code, str(error)
        except Exception:
            log.exception("The errand %s failed.", ask.errand)
            answer.refusal = "game_error", "It failed on another node, whose log says why."
        self._bus.post(ask.sender, lambda: answer)
