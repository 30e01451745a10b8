"""Replay files: a room's log as JSON Lines, with what each action changed and a checksum on every line."""

import codecs
import json
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, BinaryIO, NamedTuple, TypeVar
from zlib import crc32

import msgspec
from msgspec import Meta, Raw, Struct

from playhall.core.declare.codec import decoder, encode, to_json
from playhall.core.declare.game import Game
from playhall.core.members.names import printable
from playhall.core.run.entries import Entry, ReplayError, Snapshot, read_entry
from playhall.core.run.machine import Machine
from playhall.core.run.upcasting import can_upcast_snapshot, read_state
from playhall.replays.changes import Comparison, first_difference, record, replaying_machine

T = TypeVar("T")

FORMAT = "playhall-replay"
FORMAT_VERSION = 1
LINE_BYTES_MAX = 64 * 1024 * 1024
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class BadReplay(Exception):
    """A replay file that is damaged, or that the game does not follow. The message names the line."""

    def __init__(self, path: str | os.PathLike[str], line: int | None, message: str) -> None:
        text = f"{os.fspath(path)}{'' if line is None else f', line {line}'}: {message}"
        super().__init__(printable(text))
        self.line = line


class Header(Struct, omit_defaults=True):
    format: str
    version: int
    game: Annotated[str, Meta(pattern="^[a-z0-9][a-z0-9_-]{0,63}\\Z")]
    game_version: Annotated[int, Meta(ge=1)]
    room: Annotated[str, Meta(pattern="^[a-z0-9_-]{2,64}\\Z")]
    entries: Annotated[int, Meta(ge=1)]
    add_ons: dict[str, int] | None = None  # The versions above 1, the engine's too.


class _Body(Struct):
    entry: Entry
    changes: list[Raw] | None = None  # None from where the exporting code could not follow the log.


class Line(NamedTuple):
    number: int
    entry: Entry
    changes: list[Raw] | None


class Replay(NamedTuple):
    path: str | os.PathLike[str]
    header: Header
    lines: list[Line]


class ReplayWriter:
    """Makes a file's lines. A log that the game cannot follow is still written whole, after a warning."""

    def __init__(self, game: Game, warn: Callable[[ReplayError], None]) -> None:
        self._game = game
        self._warn = warn
        self._machine: Machine | None = replaying_machine(game)
        self._checksum = 0

    def header(self, room: str, entries: int) -> bytes:
        game = self._game
        add_ons = game.rules.add_on_versions
        return self._line(Header(FORMAT, FORMAT_VERSION, game.name, game.version, room, entries, add_ons))

    def entry(self, stored: bytes) -> bytes:
        body = _Body(read_entry(stored))
        try:
            body.changes = None if self._machine is None else record(self._machine, body.entry)
        except ReplayError as error:
            self._warn(error)
            self._machine = None
        return self._line(body)

    def _line(self, value: Struct) -> bytes:
        fields = to_json(value)
        self._checksum = _checksum(fields, self._checksum)
        return encode(fields | {"sum": f"{self._checksum:08x}"}) + b"\n"


def write_replay(
    game: Game, room: str, log: Sequence[bytes], warn: Callable[[ReplayError], None]
) -> Iterator[bytes]:
    """The lines for a log that is in memory."""
    writer = ReplayWriter(game, warn)
    yield writer.header(room, len(log))
    yield from map(writer.entry, log)


def read_replay(path: str | os.PathLike[str]) -> Replay:
    """A whole, unaltered file. Raises `BadReplay`."""
    try:
        with open(path, "rb") as file:
            reader = _Reader(path, file)
            return Replay(path, header := reader.header(), reader.lines(header))
    except OSError as error:
        raise BadReplay(path, None, f"{error.strerror}.") from None


def check_replay(replay: Replay, game: Game) -> Machine:
    """Replay it through the game's reducers, which must arrive at the recorded states. Raises `BadReplay`."""
    header = replay.header
    if header.game != game.name:
        raise BadReplay(replay.path, None, f"It is a replay of {header.game}, not of {game.name}.")
    same_forms = (header.game_version, header.add_ons) == (game.version, game.rules.add_on_versions)
    comparison = Comparison(machine := replaying_machine(game))
    for line in replay.lines:
        try:
            if line.changes is not None and same_forms:
                if difference := comparison.follow(line.entry, line.changes):
                    raise BadReplay(replay.path, line.number, str(difference))
                continue
            machine.replay(line.entry)
            for patch in line.changes or ():
                comparison.advance(line.entry, patch)
        except ReplayError as error:
            raise BadReplay(replay.path, line.number, str(error)) from error.__cause__
    if not same_forms and header.game_version <= game.version and replay.lines[-1].changes is not None:
        _compare_end(replay, machine, comparison.recorded)
    return machine


def _compare_end(replay: Replay, machine: Machine, recorded: dict[str, Any]) -> None:
    """An older version's states have another form, so the last one is compared through the upcasters."""
    header, rules = replay.header, machine.game.rules
    known = {*rules.slices, *machine.game.versions.names}
    state = {
        name: Raw(encode(value)) for name, value in recorded.items() if name in known or rules.add_on_of(name)
    }
    snapshot = Snapshot(machine.seq, machine.at, header.game_version, state, {}, header.add_ons)
    if not can_upcast_snapshot(machine.game, snapshot):
        return
    line = replay.lines[-1].number
    try:
        expected = to_json(read_state(machine.game, snapshot))
    except Exception as error:
        raise BadReplay(replay.path, line, f"The last state cannot be brought forward: {error}") from error
    if found := first_difference(expected, machine.state):
        raise BadReplay(replay.path, line, "At the end, {} was {} and is now {}.".format(*found))


def _checksum(fields: dict[str, Any], previous: int) -> int:
    """Of the values rather than their spelling, so that spaces, escapes and line ends are free."""
    return crc32(json.dumps(fields, separators=(",", ":")).encode(), previous)


class _Reader:
    def __init__(self, path: str | os.PathLike[str], file: BinaryIO) -> None:
        self._path = path
        self._file = file
        self._number = 0
        self._checksum = 0

    def header(self) -> Header:
        fields = self._next()
        if fields is None:
            raise BadReplay(self._path, None, "The file is empty.")
        if fields.get("format") != FORMAT:
            raise self._fault("This is not the header of a replay that `playhall export` wrote.")
        version = fields.get("version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise self._fault(f"It has format {version}, and this Playhall reads up to {FORMAT_VERSION}.")
        return self._verified(fields, Header)

    def lines(self, header: Header) -> list[Line]:
        lines: list[Line] = []
        while (fields := self._next()) is not None:
            wanted = len(lines) + 1
            if wanted > header.entries:
                raise self._fault(
                    f"The replay ends after {header.entries} entries, and this line follows it."
                )
            seq = entry.get("seq") if isinstance(entry := fields.get("entry"), dict) else None
            if isinstance(seq, int) and seq != wanted:
                raise self._fault(f"Entry {wanted} belongs here, not {seq}: a line is missing or has moved.")
            body = self._verified(fields, _Body)
            lines.append(Line(self._number, body.entry, body.changes))
        if len(lines) < header.entries:
            raise self._fault(f"The file is cut short: it ends with entry {len(lines)} of {header.entries}.")
        return lines

    def _next(self) -> dict[str, Any] | None:
        while text := self._file.readline(LINE_BYTES_MAX + 1):
            self._number += 1
            if len(text) > LINE_BYTES_MAX:
                raise self._fault(f"A line has at most {LINE_BYTES_MAX // 2**20} MiB.")
            if self._number == 1 and text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise self._fault("The file is UTF-16. Save it as UTF-8, or export with --output.")
            if content := text.removeprefix(codecs.BOM_UTF8).strip():
                try:
                    fields: dict[str, Any] = decoder(dict[str, Any])(content)
                except _UNREADABLE as error:
                    cause = "altered" if text.endswith(b"\n") else "cut short"
                    raise self._fault(f"The line is {cause}: it is not one JSON object ({error}).") from None
                return fields
        return None

    def _verified(self, fields: dict[str, Any], kind: type[T]) -> T:
        given = fields.pop("sum", None)
        try:
            self._checksum = _checksum(fields, self._checksum)
            if given != f"{self._checksum:08x}":
                raise self._fault("The line was altered: it does not match its checksum.")
            value: T = decoder(kind)(encode(fields))  # `from_json` cannot fill a `Raw` field.
        except _UNREADABLE as error:
            raise self._fault(f"The line cannot be read: {error}.") from None
        return value

    def _fault(self, message: str) -> BadReplay:
        return BadReplay(self._path, self._number, message)
