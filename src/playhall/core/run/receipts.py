"""Which commands each tab has had answered, so that a repeat gets the same answer."""

from typing import Any, Self

from playhall.core.declare.declarations import PlayerId, Refused

IDS_PER_TAB = 64
TABS_PER_PLAYER = 16
PLAYERS_MAX = 1024


class Receipts:
    __slots__ = ("_refused", "applied")

    def __init__(self, applied: dict[PlayerId, dict[str, list[int]]] | None = None) -> None:
        # Players and their tabs are in order of last use, and ids rise.
        self.applied = applied or {}
        self._refused: dict[PlayerId, dict[tuple[str, int], tuple[str, str]]] = {}

    def was_applied(self, player: PlayerId, tab: str, command_id: int) -> bool:
        """True for a repeat and False for a new command. Raises `Refused` if it is too late for it."""
        if player in self._refused and (earlier := self._refused[player].get((tab, command_id))):
            raise Refused(*earlier)
        tabs = self.applied.get(player)
        ids = tabs.get(tab) if tabs else None
        if not ids or command_id > ids[-1]:
            return False
        if command_id in ids:
            return True
        raise Refused("overtaken", "A later command has already been applied, so this one was not.")

    def note_applied(self, player: PlayerId, tab: str, command_id: int) -> None:
        # The order only decides who is forgotten first, so it is not kept up while that is far off.
        tabs = self.applied.get(player)
        if tabs is None or len(self.applied) > PLAYERS_MAX // 4:
            tabs = self.applied[player] = self.applied.pop(player, {})
        ids = tabs.get(tab)
        if ids is None or len(tabs) > 1:
            ids = tabs[tab] = tabs.pop(tab, [])
        ids.append(command_id)
        if len(ids) > IDS_PER_TAB:
            del ids[0]
        elif len(ids) == 1:
            _trim(tabs, TABS_PER_PLAYER)
            _trim(self.applied, PLAYERS_MAX)

    def note_refused(self, player: PlayerId, tab: str, command_id: int, refusal: Refused) -> None:
        refusals = self._refused.setdefault(player, {})
        refusals[tab, command_id] = refusal.code, refusal.marked
        _trim(refusals, IDS_PER_TAB)
        _trim(self._refused, PLAYERS_MAX)

    def keep_refusals_of(self, earlier: Self) -> None:
        """Refusals are not stored, so a room that is loaded again must be handed them."""
        self._refused = earlier._refused


def _trim(table: dict[Any, Any], size: int) -> None:
    if len(table) > size:
        del table[next(iter(table))]
