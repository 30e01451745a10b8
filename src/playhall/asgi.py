"""Playhall inside a site of your own: an ASGI application to mount in FastAPI, Starlette or beside Django."""

import asyncio
import contextlib
import inspect
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.routing import Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playhall.core.declare.declarations import PlayerId, Refused
from playhall.core.declare.game import Game
from playhall.core.members.membership import CreateRoom
from playhall.core.results.result import Result
from playhall.hall.hall import Hall
from playhall.hall.identity import Account, profile_of
from playhall.loading import adopt_game, load_game
from playhall.results.boards import Leaderboard
from playhall.server.http.app import make_app
from playhall.server.http.context import Context
from playhall.server.process.opening import opened_hall
from playhall.settings import BadSetting, settings_from
from playhall.storage.interface import StorageError
from playhall.storage.sqlite.folder import FolderInUse

__all__ = ["Account", "Playhall"]

log = logging.getLogger("playhall")

T = TypeVar("T")
FindUser = Callable[[HTTPConnection], Account | Awaitable[Account | None] | None]

_THE_SERVERS = ("host", "port", "workers", "log_format", "compression", "http_connections_per_address_max")
_NOT_RUNNING = (
    "Playhall is not running, since its lifespan was not entered. Give it to the outermost application, as "
    "in FastAPI(lifespan=games.lifespan), and use a server that runs lifespans, such as uvicorn."
)


class _Running(NamedTuple):
    hall: Hall
    app: ASGIApp
    loop: asyncio.AbstractEventLoop


class Playhall:
    """`games` are `Game`s, or what `playhall serve` takes. `settings` are its flags, as in `keep_days=90`.

    `user` is given a request or a socket, and returns the `Account` that your site has signed in, or None.
    Nothing is opened until `lifespan`. Raises `ValueError` for a wrong setting.
    """

    def __init__(
        self,
        games: Iterable[Game | str | Path] | Game | str | Path,
        *,
        user: FindUser | None = None,
        **settings: Any,
    ) -> None:
        for name in _THE_SERVERS:
            if name in settings:
                raise BadSetting(f"`{name}` is up to the site's own server, so Playhall does not take it.")
        self._settings = settings_from(settings, signs_in=user is not None)
        given = [games] if isinstance(games, Game | str | Path) else games
        loaded = (adopt_game(each) if isinstance(each, Game) else load_game(str(each)) for each in given)
        self._games = list(dict.fromkeys(loaded))
        names = [game.name for game in self._games]
        if not names or len(set(names)) < len(names):
            raise BadSetting(f"Playhall takes one or more games with different names, not {names}.")
        self._defaults = self._settings.room_defaults(self._games)
        self._user = user
        self._running: _Running | None = None

    @contextlib.asynccontextmanager
    async def lifespan(self, app: object = None) -> AsyncIterator[None]:
        """Opens the rooms, and at the end finishes their commits."""
        if self._running is not None:
            raise RuntimeError("This Playhall's lifespan has been entered already.")
        async with contextlib.AsyncExitStack() as running:
            try:
                hall, _ = await running.enter_async_context(
                    opened_hall(self._games, self._settings, self._defaults)
                )
            except FolderInUse as error:
                raise StorageError(
                    f"{error} A folder serves one process: run the site with one worker, "
                    "or give Playhall a `database` and a `bus`, so that the workers form a cluster."
                ) from None
            context = Context(hall, find_account=self._find_account if self._user else None)
            await running.enter_async_context(context.sockets.tended())
            running.push_async_callback(hall.stop)  # Before its sockets close.
            self._running = _Running(hall, make_app(context), asyncio.get_running_loop())
            try:
                yield
            finally:
                self._running = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await Router(lifespan=self.lifespan)(scope, receive, send)
            return
        if scope["type"] == "websocket" and "websocket.http.response" not in (scope.get("extensions") or ()):
            send = _closing_in_place_of_answers(send)
        if self._running is None:
            log.error(_NOT_RUNNING)
            await PlainTextResponse(_NOT_RUNNING, 500)(scope, receive, send)
        else:
            # A copy, so that the site's middleware does not find our application in place of its own.
            await self._running.app({**scope, "path_params": {}}, receive, send)

    async def create_room(
        self,
        game: Game | str,
        players: Iterable[Account] = (),
        *,
        settings: Mapping[str, Any] | None = None,
        bots: Iterable[str] = (),
        listed: bool = False,
    ) -> str:
        """Store a room with a seat for each player, and return its name. Raises `Refused`."""
        hall = self._open().hall
        found = hall.game(game if isinstance(game, str) else game.name)
        profiles, levels = tuple(map(profile_of, players)), tuple(bots)
        if len({profile.player for profile in profiles}) < len(profiles):
            raise Refused("invalid", "One account cannot have two seats.")
        if len(profiles) + len(levels) > found.seats[1]:
            raise Refused("no_seat", f"{found.title} has only {found.seats[1]} seats.")
        plan = CreateRoom(
            dict(settings or {}),
            owned=not profiles,
            casual=True,
            listed=listed,
            reserved=profiles,
            bots=levels,
        )
        return await self._in_own_loop(hall.create_room(found, plan))

    async def results(
        self,
        game: Game | str,
        *,
        room: str | None = None,
        player: Account | PlayerId | None = None,
        after: int = 0,
        limit: int = 100,
    ) -> list[Result[Any]]:
        """The game's results whose `id` is above `after`, oldest first; or only a room's, or a player's."""
        hall = self._open().hall
        found = hall.game(game if isinstance(game, str) else game.name)
        reading = hall.results.results(found, room=room, player=_id_of(player), after=after, count=limit)
        return await self._in_own_loop(reading)

    async def leaderboard(
        self,
        game: Game | str,
        name: str,
        *,
        you: Account | PlayerId | None = None,
        day: str | None = None,
        queue: str = "",
        limit: int = 50,
    ) -> Leaderboard:
        """The top of a leaderboard, as its route gives it. Raises `Refused`."""
        hall = self._open().hall
        found = hall.game(game if isinstance(game, str) else game.name)
        reading = hall.results.leaderboard(found, name, you=_id_of(you), day=day, queue=queue, count=limit)
        return await self._in_own_loop(reading)

    async def erase_record(self, player: Account | PlayerId) -> bool:
        """As when an account is closed. False if there was none."""
        return await self._in_own_loop(self._open().hall.results.erase(_id_of(player) or ""))

    def _open(self) -> _Running:
        if self._running is None:
            raise RuntimeError(_NOT_RUNNING)
        return self._running

    async def _in_own_loop(self, work: Coroutine[Any, Any, T]) -> T:
        """A view that runs in a thread may call from an event loop of its own."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._open().loop))

    async def _find_account(self, request: HTTPConnection) -> Account | None:
        assert self._user is not None
        if inspect.iscoroutinefunction(self._user):
            found: object = self._user(request)
        else:
            found = await run_in_threadpool(self._user, request)  # It may wait for a database.
        account = await found if inspect.isawaitable(found) else found
        if account is not None and not isinstance(account, Account):
            raise TypeError(
                f"`user` must return an Account(id, name) or None, not a {type(account).__name__}."
            )
        return account


def _id_of(player: Account | PlayerId | None) -> PlayerId | None:
    return player.player if isinstance(player, Account) else player


def _closing_in_place_of_answers(send: Send) -> Send:
    """For a server that cannot refuse a WebSocket with a response of our choice."""

    async def closing(message: Message) -> None:
        if message["type"] == "websocket.http.response.start":
            await send({"type": "websocket.close"})
        elif message["type"] != "websocket.http.response.body":
            await send(message)

    return closing
