"""A room's timeline: a row for each log entry, followed by the notes that came before the next."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Raw

from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.values import place_of
from playhall.core.replicate.patch import Operation
from playhall.core.replicate.views import Views
from playhall.core.run.entries import read_entry
from playhall.core.run.machine import Machine
from playhall.core.run.reduction import Audience, Effect
from playhall.core.run.sampling import read_samples
from playhall.inspector.notes import Note
from playhall.inspector.search import terms_of
from playhall.replays.changes import ABSENT, Change, changes_of, shown, value_at
from playhall.replays.history import History, Pace

ROWS_MAX = 60
SHOWN_MAX = 200  # Actions of one entry, and changes of one action.
Row = dict[str, Any]


class Timeline:
    """A place on it is (seq, 0) for an entry, and (seq, N) for the Nth note after that entry."""

    def __init__(self, history: History, notes: Iterable[Note], transient: dict[str, Raw]) -> None:
        self._transient = read_samples(history.game.rules.slices, transient)
        self.history = history
        self.notes: dict[int, list[Note]] = {}
        for note in sorted(notes, key=lambda note: note.at):
            seq = bisect_right(history.times, note.at) if note.after_seq is None else note.after_seq
            if 1 <= seq <= history.last_seq:
                self.notes.setdefault(seq, []).append(note)

    async def rows(self, query: str, until: tuple[int, int]) -> list[Row]:
        """The last rows up to that place that have every word of the query, oldest first."""
        pace, history = Pace(), self.history
        terms = await terms_of(query, history)
        places = []
        for seq, index in self._backwards(until):
            text = self._text(seq, index).casefold()
            if all(any(spelling in text for spelling in term) for term in terms):
                places.append((seq, index))
                if len(places) == ROWS_MAX:
                    break
            await pace.breathe()
        rows, machine = [], None
        for seq, index in reversed(places):
            machine = history.machine_at(seq if index else seq - 1, machine)
            rows.append(self._row(machine, seq, index, in_full=False))
            await pace.breathe()
        return rows

    def step(self, seq: int, index: int, viewer: PlayerId | None) -> dict[str, Any]:
        """One row in full, with the server's state after it and what each member sees of that."""
        index = min(index, len(self.notes.get(seq, ())))
        machine = self.history.machine_at(seq if index else seq - 1)
        row = self._row(machine, seq, index, in_full=True)
        rules, state = machine.rules, machine.state | self._transient
        private = [name for name, piece in rules.slices.items() if piece.visibility == "private"]
        personal = [*private, *(name for name, piece in rules.derived.items() if piece.given != "room")]
        views = Views(rules, machine.at)
        seen = {player: views.whole(state, player) for player in machine.members.people}
        return {
            "row": row,
            "server": state,
            "viewer": viewer,
            "view": views.whole(state, viewer),
            "own": {player: {name: view[name] for name in personal} for player, view in seen.items()},
        }

    def _backwards(self, until: tuple[int, int]) -> Iterator[tuple[int, int]]:
        for seq in range(min(until[0], self.history.last_seq), 0, -1):
            for index in range(len(self.notes.get(seq, ())), -1, -1):
                if (seq, index) <= until:
                    yield seq, index

    def _text(self, seq: int, index: int) -> str:
        if index:
            note = self.notes[seq][index - 1]
            kind = "refusal refused" if note.kind == "refusal" else note.kind
            return f"{kind} {note.player} {note.name} {note.args} {note.reason}"
        return f"{self.history.entries[seq - 1].decode()} {self.history.changed[seq - 1]}"

    def _row(self, machine: Machine, seq: int, index: int, in_full: bool) -> Row:
        """The machine stands before an entry, which this applies, or at a note."""
        people = machine.members.people
        if index:
            note = self.notes[seq][index - 1]
            sender = people[note.player].name if note.player in people else note.player
            fields = {name: getattr(note, name) for name in ("kind", "at", "name", "args", "reason")}
            return {"seq": seq, "index": index, "sender": sender, "actions": [], **fields}
        entry = read_entry(self.history.entries[seq - 1])
        step, changes = changes_of(machine, entry)
        names = {
            player: who.name for group in (people, machine.members.people) for player, who in group.items()
        }
        shown_actions = zip(step.effects[:SHOWN_MAX], changes, strict=False)
        return {
            "seq": seq,
            "index": 0,
            "kind": "command",
            "at": entry.at,
            "name": entry.command,
            "sender": entry.player and names.get(entry.player, entry.player),
            "actions": [_action(effect, change, names, in_full) for effect, change in shown_actions],
            "more": max(len(changes) - SHOWN_MAX, 0),
            "follows": entry.follows,
        }


def _action(effect: Effect, change: Change, names: dict[PlayerId, str], in_full: bool) -> Row:
    def named(audience: Audience) -> list[str] | None:
        return None if audience is None else sorted(names.get(player, player) for player in audience)

    slices = list(dict.fromkeys(operation[0][0] for operation in change.patch))
    told, readers = effect.told, effect.readers
    readers = told if readers is None else readers if told is None else readers & told
    row: Row = {"name": effect.name, "told": named(told), "readers": named(readers), "slices": slices}
    if in_full:
        row["args"] = effect.action
        row["changes"] = [_described(change, operation) for operation in change.patch[:SHOWN_MAX]]
    return row


def _described(change: Change, operation: Operation) -> Row:
    path, *operands = operation
    if len(operands) == 3:
        _, removed, added = operands
        was, now = (
            f"{removed} item{'s' * (removed > 1)}" if removed else "",
            f"+ {shown(added)}" if added else "",
        )
    else:
        old = value_at(change.before, path)
        was, now = "" if old is ABSENT else shown(old), shown(operands[0]) if operands else ""
    return {"path": path, "place": place_of(path), "was": was, "now": now}
