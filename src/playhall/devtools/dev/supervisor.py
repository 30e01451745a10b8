"""Watches the game's folder, and moves the port and the rooms from one runner to the next."""

import multiprocessing
import signal
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import watchfiles

from playhall.calls import Call, call
from playhall.core.declare.game import Game
from playhall.devtools.dev import runner
from playhall.devtools.dev.faults import Fault, say
from playhall.devtools.dev.hosting import Handover
from playhall.devtools.dev.runner import Runner
from playhall.devtools.dev.standby import Standby
from playhall.server.http.assets import content_type
from playhall.server.process.listening import CannotListen, url_of
from playhall.settings import Settings
from playhall.storage.interface import RoomRecord, StorageError

R = TypeVar("R")

RULES_SUFFIXES = frozenset({".py", ".json", ".toml", ".txt", ".csv", ".yaml", ".yml"})
ORDER_SECONDS = 30.0
STUCK_SECONDS = 5.0
_processes = multiprocessing.get_context("spawn")


class RunnerLost(Fault):
    pass


class _Process:
    """A runner. It imports Playhall at once, which is most of a start's cost, and the game when told to."""

    def __init__(self, plan: runner.Plan) -> None:
        self._orders, theirs = _processes.Pipe()
        self._process = _processes.Process(target=runner.main, args=(plan, theirs))
        self._process.start()
        theirs.close()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def ask(self, order: Call[R], seconds: float = ORDER_SECONDS) -> R:
        try:
            self._orders.send(order)
            if not self._orders.poll(seconds):
                self._process.kill()
                self._process.join()
                raise RunnerLost(f"The rules ran for {seconds:g} s without an end, and were stopped.")
            answer: R | Exception = self._orders.recv()
        except (EOFError, OSError):
            raise RunnerLost("The process that ran the rules has ended.") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def dismiss(self) -> None:
        self._orders.close()

    def kill(self) -> None:
        self._process.kill()

    def wait(self) -> None:
        self._process.join(STUCK_SECONDS)
        self.kill()


class Supervisor:
    def __init__(self, plan: runner.Plan) -> None:
        self._plan = plan
        self._spare = _Process(plan)
        self._live: _Process | None = None
        self._standby: Standby | None = None
        self._game: str | None = None
        self._dismissed: list[_Process] = []

    def reload(self, afresh: bool = False) -> None:
        """Put the code that is on disk in charge, or say why not. Raises `StorageError`."""
        started, fresh, old = time.monotonic(), self._spare, self._live
        self._end_standby()
        try:
            game = fresh.ask(call(Runner.load))
            rooms = self._ask_live(call(Runner.open_rooms), STUCK_SECONDS)
            if rooms and not afresh and game == self._game:
                fresh.ask(call(Runner.rehearse, rooms))
            rooms = self._hand_over(fresh, afresh)
        except Fault as fault:
            self._dismiss(fresh)
            self._spare = _Process(self._plan)
            if self._live is not None:
                title = f"{fault.title} The old rules keep running."
                self._ask_live(call(Runner.complain, "rules", Fault(title, fault.detail, fault.afresh)))
            else:
                self._standby = Standby(self._plan.listener, fault)
                say(f"{fault}\nThis also shows at {self._address()}\nSave a file to try again.")
            return
        if self._game is not None:
            say(f"Reloaded the rules in {time.monotonic() - started:.2f} s. Open rooms: {len(rooms)}.")
        if game != self._game:
            self._game = game
            self._print_links()
        if old is not None:
            with suppress(Fault):
                self._ask_live(call(Runner.compare, old.ask(call(Runner.logs, rooms)) if rooms else {}))
            self._dismiss(old)
        self._spare = _Process(self._plan)

    def _hand_over(self, fresh: _Process, afresh: bool) -> list[RoomRecord]:
        handover = self._ask_live(call(Runner.stop)) or Handover()
        try:
            rooms = fresh.ask(call(Runner.serve, handover, afresh))
        except Fault:
            # A command that came during the rehearsal does not replay.
            self._ask_live(call(Runner.serve, handover, False))
            raise
        self._live = fresh
        return rooms

    def _ask_live(self, order: Call[R], seconds: float = ORDER_SECONDS) -> R | None:
        try:
            return self._live.ask(order, seconds) if self._live else None
        except RunnerLost as fault:
            say(fault)
            self._live = None
            return None

    def look_at_view(self) -> None:
        self._ask_live(call(Runner.look_at_view))

    def revive(self) -> None:
        if self._live is not None and not self._live.alive:
            say("The server process has ended. Starting another.")
            self._live = None
            self.reload()

    def _end_standby(self) -> None:
        if self._standby is not None:
            self._standby.stop()
            self._standby = None

    def _address(self) -> str:
        host, port = self._plan.listener.getsockname()[:2]
        return url_of({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)

    def _print_links(self) -> None:
        address = self._address()
        key = f"#key={self._plan.settings.inspector_token}"
        say(
            f"Playhall is serving {self._game} at {address}\n"
            f"  Players side by side  {address}dev/{self._game}{key}\n"
            f"  Inspector             {address}inspect{key}\n"
            f"Watching {self._plan.folder} for changes. Ctrl-C stops."
        )

    def _dismiss(self, process: _Process) -> None:
        process.dismiss()
        self._dismissed = [each for each in (*self._dismissed, process) if each.alive]

    def close(self) -> None:
        self._end_standby()
        if self._spare is not self._live:
            self._spare.kill()  # It serves nobody, and would first finish its imports.
        for process in filter(None, (self._live, self._spare)):
            self._dismiss(process)
        for process in self._dismissed:
            process.wait()


def develop(
    source: str,
    folder: Path,
    settings: Settings,
    defaults_for: Callable[[Settings, Sequence[Game]], runner.Defaults],
) -> None:
    """Serve and reload until SIGINT or SIGTERM. Raises `CannotListen` or `StorageError`."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    wishes, wishing = _processes.Pipe(duplex=False)
    with _listen(settings) as listener, suppress(KeyboardInterrupt):
        _make_data_folder(settings.data)
        supervisor = Supervisor(runner.Plan(source, folder, settings, listener, wishing, defaults_for))
        saves = watchfiles.watch(
            folder,
            debounce=300,
            step=30,
            rust_timeout=100,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        try:
            next(saves)  # From here on, no save is missed.
            supervisor.reload()
            for changes in saves:
                paths = [Path(path) for _, path in changes]
                if any(content_type(path.name) for path in paths):
                    supervisor.look_at_view()
                afresh = False
                while wishes.poll():
                    wishes.recv()
                    afresh = True
                if afresh or any(map(_is_rules, paths)):
                    supervisor.reload(afresh)
                supervisor.revive()
        finally:
            supervisor.close()


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise CannotListen(settings.host, settings.port, error) from error


def _is_rules(path: Path) -> bool:
    return path.suffix in RULES_SUFFIXES and not path.name.startswith(("test_", "conftest.", "."))


def _make_data_folder(folder: Path) -> None:
    try:
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700, parents=True)
            (folder / ".gitignore").write_text("*\n")
    except OSError as error:
        raise StorageError(f"Cannot write to the data folder {folder}: {error.strerror}.") from error
