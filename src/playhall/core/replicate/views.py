"""What a viewer sees of a state: stored slices, and what is derived from them."""

from collections.abc import Callable, Container
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

from playhall.core.declare.context import MOVES, PlayerView, Reader
from playhall.core.declare.declarations import DISPLAY, Command, PlayerId
from playhall.core.declare.derived import candidates
from playhall.core.declare.rules import MovesRule, Rules
from playhall.core.declare.slices import AnySlice, DerivedSlice, PrivateSlice, RoomState, Slice
from playhall.core.declare.values import encode_finite, stored_form
from playhall.core.members.roster import members
from playhall.core.run.mistakes import FAULTS, Overdue, Report
from playhall.core.run.reduction import owner_for
from playhall.core.run.trial import accepted_moves

# What a function read, and found. A key is a name in its player's view, or what a `Reader` takes.
_Reads: TypeAlias = dict[Any, Any]
_STORED = frozenset({Slice, PrivateSlice})
_VIEWER = object()  # Among the reads of a function that asked whose view it has.


class LazyView(dict[str, Any]):
    """A player's view that fills as it is read, and so holds just what was read."""

    __slots__ = ("_find",)

    def __init__(self, find: Callable[[str], Any]) -> None:
        self._find = find

    def __missing__(self, name: str) -> Any:
        value = self[name] = self._find(name)
        return value


class _NotingView(PlayerView):
    """It leaves out all that tells one viewer from another, until it is asked."""

    __slots__ = ("_reads", "_viewer")

    def __init__(self, view: RoomState, viewer: PlayerId, reads: _Reads) -> None:
        self._view, self._viewer, self._reads = view, viewer, reads

    def __getattr__(self, name: str) -> Any:
        self._reads[_VIEWER] = None
        value = getattr(PlayerView(self._view, self._viewer), name)
        setattr(self, name, value)
        return value


class _NotingReader(Reader):
    __slots__ = ("_find", "_reads")

    def __init__(self, state: RoomState, find: Callable[[Any], Any], reads: _Reads) -> None:
        super().__init__(state)
        self._find, self._reads = find, reads

    def __getitem__(self, key: Any) -> Any:
        value = self._reads[key] = self._find(key)
        return value

    @property
    def seats(self) -> tuple[PlayerId, ...]:
        seats: tuple[PlayerId, ...] = self[members].seats
        return seats


class _Memo:
    __slots__ = ("failed", "reads", "state", "value")

    def __init__(self, state: RoomState, reads: _Reads, value: Any, failed: bool) -> None:
        self.state = state  # The latest for which `value` is known to hold.
        self.reads = reads
        self.value = value
        self.failed = failed


class Views:
    """Any state may be asked about. A derived value is kept until something that it read differs.

    A function that fails gives its slice's defaults. The fault waits for `report_faults`, so that the
    caller can finish its work first.
    """

    __slots__ = ("_alike", "_busy", "_check_purity", "_memos", "_rules", "faults", "now")

    def __init__(self, rules: Rules, now: float = 0.0, check_purity: bool = False) -> None:
        self._rules = rules
        self._check_purity = check_purity
        self._memos: dict[tuple[str, PlayerId | None], _Memo] = {}
        self._alike: dict[str, _Memo] = {}  # The latest that any viewer would get.
        self._busy: tuple[tuple[str, PlayerId | None], ...] = ()
        self.now = now  # The clock that handlers see when moves are tried.
        self.faults: tuple[tuple[str, BaseException], ...] = ()

    def fork(self) -> "Views":
        twin: Views = Views(self._rules, self.now, self._check_purity)
        twin._memos = self._memos.copy()
        return twin

    def whole(self, state: RoomState, player: PlayerId | None) -> RoomState:
        """All that a viewer is sent, built up from nothing. None is a stranger."""
        view = view_of(self._rules, state, player)
        for name in self._rules.derived:
            view[name] = self.derived(state, name, player)
        return view

    def lazy(self, state: RoomState, player: PlayerId | None) -> LazyView:
        return LazyView(partial(self._seen, state, player))

    def moves(
        self, state: RoomState, player: PlayerId | None, reads: _Reads | None = None
    ) -> tuple[Command, ...]:
        """The player's legal moves, found afresh. Raises what `@game.moves` does."""
        rules = self._rules
        if rules.moves is not None and rules.moves.list_moves is not None:
            view = self.lazy(state, player)
            try:
                return listed_moves(rules.moves, view, player)
            finally:
                if reads is not None:
                    reads |= view
        may_move = player is not None and _may_move(state, player)
        if reads is not None:
            for piece in rules.slices.values() if may_move else [members]:
                reads[piece] = state[piece.name]  # Handlers and reducers may read anything.
        if player is None or not may_move:
            return ()
        return accepted_moves(rules, state, player, self.now, chain(*candidates(rules).values()))

    def derived(self, state: RoomState, name: str, player: PlayerId | None) -> Any:
        """A derived slice, or `MOVES`. It is the same object for as long as it is equal."""
        piece = None if name == MOVES else self._rules.derived[name]
        if player == DISPLAY:  # It is a stranger, and only a `PlayerView` can tell the two apart.
            player = DISPLAY if piece is not None and piece.given == "view" else None
        elif (piece is not None and piece.given == "room") or player not in state["members"].people:
            player = None
        key = name, player
        memo = self._memos.get(key)
        if memo is not None and memo.state is state:
            return memo.value
        alike = self._alike.get(name)
        if alike is not None and alike.state is state:
            self._memos[key] = alike
            return alike.value
        if key in self._busy:
            raise RecursionError(f"`{name}` is derived from itself.")
        busy, self._busy = self._busy, (*self._busy, key)
        try:
            if memo is not None and self._holds(memo, state, player):
                memo.state = state
            else:
                memo = self._memos[key] = self._derive(piece, state, player, memo)
                if piece is not None and piece.given == "view" and self._rules.common.issuperset(memo.reads):
                    self._alike[name] = memo
        finally:
            self._busy = busy
        return memo.value

    def keep_only(self, players: Container[PlayerId]) -> None:
        self._memos = {
            key: memo for key, memo in self._memos.items() if key[1] in (None, DISPLAY) or key[1] in players
        }

    def report_faults(self, report: Report) -> None:
        faults, self.faults = self.faults, ()
        for name, error in dict(faults).items():  # Once, however many viewers it failed for.
            report(f"`{name}` failed, so what it derives is blank", error)

    def _holds(self, memo: _Memo, state: RoomState, player: PlayerId | None) -> bool:
        common = self._rules.common
        try:
            for key, was in memo.reads.items():
                if key in common:
                    if state[key] is not was:
                        return False
                elif key is not _VIEWER:
                    found = self._seen(state, player, key) if type(key) is str else self._read(state, key)
                    if found is not was and not (self._is_copy(key) and found == was):
                        return False
        except Exception:
            return False  # The function meets the same fault, and that is reported.
        return True

    def _is_copy(self, key: Any) -> bool:
        """A blank copy of a private slice is a new object at each reading."""
        piece = self._rules.slices.get(key) if type(key) is str else key[0] if type(key) is tuple else None
        return piece is not None and piece.visibility == "private"

    def _derive(
        self, piece: DerivedSlice[Any] | None, state: RoomState, player: PlayerId | None, last: _Memo | None
    ) -> _Memo:
        reads: _Reads = {}
        name = piece.derive.__name__ if piece else _lister_name(self._rules)
        if self.faults and type(dict(self.faults).get(name)) is Overdue:
            # Not once more for each viewer. Any change gives it another try.
            reads = {stored: state[stored.name] for stored in self._rules.slices.values()}
            return _Memo(state, reads, piece.kind() if piece else (), True)
        try:
            value = self._call(piece, state, player, reads)
            if self._check_purity and self._call(piece, state, player, {}) != value:
                raise RuntimeError(
                    "It gives different results for one state. Read nothing but its arguments."
                )
            if last is not None and value == last.value:
                return _Memo(state, reads, last.value, False)
            if piece is not None:
                self._check_value(piece, value)
        except FAULTS as error:
            if last is None or not last.failed or type(error) is Overdue:
                self.faults += ((name, error),)
            blank = last.value if last and last.failed else piece.kind() if piece else ()
            return _Memo(state, reads, blank, True)
        return _Memo(state, reads, value, False)

    def _call(
        self, piece: DerivedSlice[Any] | None, state: RoomState, player: PlayerId | None, reads: _Reads
    ) -> Any:
        if piece is None:
            return self.moves(state, player, reads)
        if piece.given != "view":
            room = _NotingReader(state, partial(self._read, state), reads)
            return piece.derive(room) if piece.given == "room" else piece.derive(room, player)
        view = self.lazy(state, player)
        try:
            return piece.derive(_NotingView(view, player or "", reads))
        finally:
            reads |= view

    def _check_value(self, piece: DerivedSlice[Any], value: object) -> None:
        if type(value) is not piece.kind:
            raise TypeError(f"It returned {type(value).__name__}, and must return a {piece.kind.__name__}.")
        if self._check_purity:
            stored_form(piece.kind, value, piece.name, exact=False)
        else:
            encode_finite(value, piece.name)

    def _seen(self, state: RoomState, player: PlayerId | None, name: str) -> Any:
        piece = self._rules.slices.get(name)
        if piece is None:
            return self.derived(state, name, player)
        if piece.visibility == "server":
            raise KeyError(name)
        return state[name] if piece.visibility == "common" else _own_copy(state, piece, player)

    def _read(self, state: RoomState, key: Any) -> Any:
        if type(key) in _STORED:
            return state[key.name]
        piece, player = key if type(key) is tuple else (key, None)
        if isinstance(piece, DerivedSlice) and (piece.given == "room") != (type(key) is tuple):
            return self.derived(state, piece.name, player)
        return Reader(state)[key]


def view_of(rules: Rules, state: RoomState, player: PlayerId | None) -> RoomState:
    """The stored and transient slices that a viewer may see. None is a stranger."""
    view = {}
    for name, piece in rules.slices.items():
        if piece.visibility == "common":
            view[name] = state[name]
        elif piece.visibility == "private":
            view[name] = _own_copy(state, piece, player)
    return view


def _own_copy(state: RoomState, piece: AnySlice[Any], player: PlayerId | None) -> Any:
    return piece.copy_in(state, None if player == DISPLAY else owner_for(state, piece, player))


def listed_moves(rule: MovesRule, view: RoomState, player: PlayerId | None) -> tuple[Command, ...]:
    assert rule.list_moves is not None
    if player is None or not _may_move(view, player):
        return ()
    moves = tuple(rule.list_moves(PlayerView(view, player)) or ())
    for move in moves:
        if type(move) not in rule.kinds:
            named = " | ".join(kind.__name__ for kind in rule.kinds)
            raise TypeError(f"It listed {move!r:.80}, but its annotation says Iterable[{named}].")
    return moves


def _may_move(state: RoomState, player: PlayerId) -> bool:
    table = state["members"]
    return table.phase == "playing" and player in table.seats


def _lister_name(rules: Rules) -> str:
    return rules.moves.list_moves.__name__ if rules.moves and rules.moves.list_moves else "moves"
