"""Opening a replay file in the inspector, on a server that keeps nothing."""

from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playhall.core.declare.codec import encode
from playhall.core.declare.game import Game
from playhall.hall.hall import Hall
from playhall.inspector.fork import store_copy
from playhall.replays.file import Replay
from playhall.server.http.app import make_app
from playhall.server.http.context import Context
from playhall.server.process.listening import listening, url_of
from playhall.server.process.running import stop_signal
from playhall.settings import Settings
from playhall.storage.interface import RoomKey
from playhall.storage.sqlite.storage import SqliteStorage


async def show_replay(replay: Replay, game: Game, settings: Settings) -> None:
    """Serve until SIGTERM or SIGINT. Raises `CannotListen`."""
    stop = stop_signal()
    async with AsyncExitStack() as running:
        settings = replace(settings, data=Path(running.enter_context(TemporaryDirectory())))
        storage = SqliteStorage(settings.data, survive_power_cut=False)
        running.push_async_callback(storage.close)
        hall = Hall([game], storage, settings)
        key = RoomKey(game.name, replay.header.room)
        await store_copy(hall, key, [encode(line.entry) for line in replay.lines])
        port = await running.enter_async_context(
            listening(make_app(Context(hall)), settings.host, settings.port, hall.stop)
        )
        link = f"{url_of(settings.host, port)}inspect/{key.game}/{key.name}#key={settings.inspector_token}"
        print(f"The replay is open at {link}", flush=True)
        await stop.wait()
