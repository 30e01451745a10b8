"""Cuts a file into JSON values: one a line, indented over several lines, or the items of one array."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO, NamedTuple

PUZZLE_BYTES_MAX = 65_536
ARRAY_BYTES_MAX = 16_000_000

_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"?')


class Fields(dict[str, object]):
    """A JSON object. A plain dict keeps the last of two equal keys, and would drop a robot without a word."""

    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class Record(NamedTuple):
    number: int
    value: object = None
    fault: str | None = None
    unit: str = "line"  # What `number` counts. A whole array may be on one line, so its puzzles are counted.


def read_records(file: BinaryIO) -> Iterator[Record]:
    """Outside an array, each comes as soon as its last line is read, and a damaged one spares the rest."""
    first = True
    text, start, margin, depth = bytearray(), 0, 0, 0
    for number in count(1):
        line = file.readline(PUZZLE_BYTES_MAX + 1)
        if not line:
            break
        if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield Record(number, fault="the file is UTF-16; save it as UTF-8")
            return
        too_long = len(line) > PUZZLE_BYTES_MAX
        bare = line.removeprefix(codecs.BOM_UTF8).lstrip()
        if first and bare.startswith(b"["):
            yield from _items(number, line + file.read(ARRAY_BYTES_MAX))
            return
        rest = line
        while too_long and rest and not rest.endswith(b"\n"):
            rest = file.readline(PUZZLE_BYTES_MAX)
        indent = len(line.removeprefix(codecs.BOM_UTF8)) - len(bare)
        if text and bare.startswith(b"{") and indent <= margin:  # The one before was cut off.
            yield _record(start, text)
            text.clear()
        if not text:
            if not bare and not too_long:
                continue
            first, start, margin, depth = False, number, indent, 0
        if len(text) <= PUZZLE_BYTES_MAX:
            text += line
        outside = _STRING.sub(b"", line)
        depth += outside.count(b"{") - outside.count(b"}")
        if depth <= 0:
            yield _record(start, text)
            text.clear()
    if text:
        yield _record(start, text)


def _record(line: int, text: bytearray) -> Record:
    if len(text) > PUZZLE_BYTES_MAX:
        return Record(line, fault=f"the puzzle is longer than {PUZZLE_BYTES_MAX} bytes")
    return _decode(line, bytes(text), "a whole puzzle")


def _items(line: int, text: bytes) -> Iterator[Record]:
    if len(text) > ARRAY_BYTES_MAX:
        yield Record(line, fault=f"the array is longer than {ARRAY_BYTES_MAX} bytes; write one puzzle a line")
        return
    array = _decode(line, text, "one array of puzzles")
    if isinstance(array.value, list):
        yield from (Record(number, item, unit="puzzle") for number, item in enumerate(array.value, 1))
    else:
        yield array


def _decode(line: int, text: bytes, wanted: str) -> Record:
    try:
        return Record(line, json.loads(text.decode("utf-8-sig").rstrip(), object_pairs_hook=Fields))
    except UnicodeDecodeError:
        return Record(line, fault="the text is not UTF-8")
    except json.JSONDecodeError as error:
        fault = f"not {wanted} in JSON: {error.msg} (column {error.colno})"
        return Record(line + error.lineno - 1, fault=fault)
    except RecursionError:
        return Record(line, fault="the JSON is nested too deeply")
    except ValueError:
        return Record(line, fault="a number has too many digits")
