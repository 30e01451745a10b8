"""The socket that every page keeps in development: news of reloads go out, and each tab's store comes in."""

import asyncio
import os
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct
from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.devtools.dev.faults import Fault, say
from playhall.hall.session import Peer
from playhall.inspector.notes import ARGS_BYTES_MAX, Note
from playhall.server.http import pages
from playhall.server.websocket.sockets import serve_socket
from playhall.settings import Settings
from playhall.storage.interface import RoomKey

LOCAL_ACTIONS_KEPT = 500
TAB_SECONDS = 0.5
NEWS_SECONDS = 5.0  # A page that opens later is not told of the last reload.
FAULT_LENGTH_MAX = 8000
# A tab sends its whole store, and each local action.
_LIMITS = Settings(message_bytes_max=4 * 2**20, commands_per_second=1e6)


class _Message(Struct, tag_field="t", tag=str.lower):
    pass


class Here(_Message):
    room: str
    you: str


class Local(_Message):
    at: float
    name: Annotated[str, Meta(max_length=200)]
    args: str


class Store(_Message):
    question: int
    slices: str
    state: Raw = msgspec.field(default_factory=lambda: Raw(b"null"))


class ViewFailed(_Message):
    script: str
    text: str


class RoomFailed(_Message):
    room: str


class Afresh(_Message):
    pass


_read = decoder(Here | Local | Store | ViewFailed | RoomFailed | Afresh)


class _Tab:
    """One page's conversation. It is in `tabs` while it lasts."""

    def __init__(self, peer: Peer, tabs: "list[_Tab]", hear: "Callable[[_Tab, _Message], None]") -> None:
        self._peer = peer
        self._tabs = tabs
        self._hear = hear
        self.here = Here("", "")
        self.local: deque[Note] = deque(maxlen=LOCAL_ACTIONS_KEPT)
        self.questions: dict[int, asyncio.Future[Store]] = {}
        tabs.append(self)

    def send(self, message: object) -> None:
        self._peer.send(encode(message))

    def receive(self, data: bytes | str) -> None:
        with suppress(msgspec.DecodeError, RecursionError):
            self._hear(self, _read(data))

    def end(self, reason: Refused) -> None:
        self._peer.close()

    def lost(self) -> None:
        self._tabs.remove(self)

    async def store(self, at: float | None) -> dict[str, Any] | None:
        question = secrets.randbits(32)
        answer = self.questions[question] = asyncio.get_running_loop().create_future()
        try:
            self.send({"t": "ask", "question": question, "at": at})
            store = await asyncio.wait_for(answer, TAB_SECONDS)
        except TimeoutError:
            return None
        finally:
            del self.questions[question]
        return {"you": self.here.you, "state": store.state, "slices": store.slices}


class Channel:
    def __init__(self, game: Game, folder: Path, start_afresh: Callable[[], None]) -> None:
        self._game = game
        self._folder = f"{folder}{os.sep}"
        self._start_afresh = start_afresh
        self._tabs: list[_Tab] = []
        self._view: dict[str, str | None] | None = None
        # One at most from each of "rules", "room", "view", "play" and "seats", with its occurrence's id.
        self._faults: dict[str, tuple[str, Fault]] = {}
        self.restarted_rooms: list[str] = []  # Those that these rules started afresh.
        self.on_room_failed: Callable[[str], object] = lambda room: None
        self._news: dict[str, str] | None = None
        self._news_until = 0.0

    def complain(self, source: str, fault: Fault) -> None:
        """A page shows each failure of a save or a move, also one like the last that was hidden."""
        repeated = source in self._faults and str(self._faults[source][1]) == str(fault)
        if not repeated or source == "rules":
            say(fault)
        if not repeated or source in ("rules", "play"):
            self._faults[source] = secrets.token_hex(4), fault
            self._publish()

    def announce(self, title: str, detail: str = "") -> None:
        self._news = {"id": secrets.token_hex(4), "title": title, "detail": detail}
        self._news_until = time.monotonic() + NEWS_SECONDS
        self._publish()

    async def look_at_view(self) -> None:
        earlier, self._view = self._view, (await pages.game_files(self._game)).view
        if earlier is not None and self._view != earlier:
            self._faults.pop("view", None)
            say("The view has changed.")
            self._publish()

    def local_actions(self, key: RoomKey) -> list[Note]:
        return [note for tab in self._tabs if tab.here.room == key.name for note in tab.local]

    async def stores(self, key: RoomKey, at: float | None) -> list[Any]:
        answers = await asyncio.gather(*(tab.store(at) for tab in self._tabs if tab.here.room == key.name))
        return [answer for answer in answers if answer is not None]

    async def serve(self, socket: WebSocket) -> None:
        # Any site may open a WebSocket to this machine, and tracebacks quote the author's source.
        origin = socket.headers.get("Origin")
        if origin is not None and origin.partition("://")[2].lower() != socket.headers["Host"].lower():
            raise HTTPException(403, "This socket is for Playhall's own pages.")
        await serve_socket(socket, self._begin, limits=_LIMITS)

    def _begin(self, peer: Peer) -> _Tab:
        tab = _Tab(peer, self._tabs, self._receive)
        tab.send(self._status())
        return tab

    def _receive(self, tab: _Tab, message: _Message) -> None:
        match message:
            case Here():
                tab.here = message
                tab.local.clear()
            case Local(at, name, args):
                tab.local.append(Note("local", at, tab.here.you, name, args[:ARGS_BYTES_MAX]))
            case Store(question) if question in tab.questions and not tab.questions[question].done():
                tab.questions[question].set_result(message)
            case ViewFailed(script, text) if self._view and script == self._view["script"]:
                self.complain("view", Fault("The view has an error.", text[:FAULT_LENGTH_MAX]))
            case RoomFailed(room):
                self.on_room_failed(room)
            case Afresh() if any(fault.afresh for _, fault in self._faults.values()):
                self._start_afresh()

    def _status(self) -> dict[str, Any]:
        faults = [
            {
                "id": occurrence,
                "source": source,
                "title": fault.title,
                "detail": fault.detail.replace(self._folder, ""),
                "afresh": fault.afresh,
            }
            for source, (occurrence, fault) in self._faults.items()
        ]
        news = self._news if time.monotonic() < self._news_until else None
        return {
            "t": "status",
            "view": self._view,
            "faults": faults,
            "news": news,
            "restarted": self.restarted_rooms,
        }

    def _publish(self) -> None:
        status = self._status()
        for tab in self._tabs:
            tab.send(status)
