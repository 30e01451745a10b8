"""A* with partial expansion. `search.pxd` gives the C types.

A position's *total* is its depth plus its bound. The search admits every position of one total, then of the
next. Children with a higher total are not stored: their parent notes when it is *due* to be expanded again.
So each position is stored once, the first solution is a shortest one, and when nothing is due there is none.

A *node* is a position's key (42 bits), its depth (11) and its due total (11).
"""

from collections.abc import Iterable

from .batch import COLUMNS, Batch
from .board import Board
from .bounds import Stage
from .budget import Budget, OutOfBudget, zeros

STATES_MAX = (1 << 26) - 1
BYTES_PER_STATE = 18  # A node, its parent's index, and one and a half slots.

# Compiled, these are C variables that other modules cannot see.
NEVER = 255
NOT_DUE = 0x7FF
BATCH_SIZE = COLUMNS
KEY_BITS = (1 << 42) - 1
INDEX_BITS = STATES_MAX
WORD_BITS = (1 << 64) - 1
GOLDEN_RATIO = 0x9E3779B97F4A7C15


class Search:
    """`starts` has a key for each robot that may take the goal, with that one as the goal robot."""

    def __init__(
        self, board: Board, robots: int, starts: list[int], solo: bytearray, bytes_max: int, budget: Budget
    ) -> None:
        self.budget = budget
        self.batch = Batch(board, robots, solo, any(start >> 40 for start in starts))
        self.batch_indices = list(bytes(COLUMNS))
        self.capacity = min(STATES_MAX, bytes_max // BYTES_PER_STATE)
        if self.capacity < len(starts):
            raise OutOfBudget("memory")
        self.nodes = zeros("Q", self.capacity)
        self.parents = zeros("I", self.capacity)

        # The starts are due at once; their children tell what the first real total is.
        self.total = self.next_total = 1
        self.count = 0
        self.goal = -1
        for start in starts:
            self.nodes[self.count] = _node(start, 0, self.total)
            if solo[start & 255] == 0 and start >> 40 == 0:
                self.goal = self.count
            self.count += 1

        # Open addressing. A slot holds a node's index plus one, under six bits of its hash.
        self.slot_count = 0
        self.fetched = 0
        self._grow_slots()

    def run(self, stages: Iterable[Stage]) -> list[set[int]] | None:
        """The occupied squares at each step of a shortest solution, or None if there is no solution.

        The first stage starts from no states. Each table must be at least as high as the one before: then
        nothing is due too late, and the search just carries on.
        """
        later = list(stages)
        while self.goal < 0:
            if self.next_total == NOT_DUE:
                return None
            self.total, self.next_total = self.next_total, NOT_DUE
            self.budget.need_moves(self.total)
            self._admit_total(later)
        return self._path()

    def _admit_total(self, later: list[Stage]) -> None:
        """Expand all that is due. New nodes go first: they are the ones that may reach the goal now."""
        old = fresh = self.count
        while self.goal < 0 and (old > 0 or fresh < self.count):
            self.budget.check_clock()
            if later and self.count >= later[0].from_states:
                self.batch.use(later.pop(0).build())
            size = 0
            while size < BATCH_SIZE and fresh < self.count:
                self.batch_indices[size] = fresh
                size += 1
                fresh += 1
            next_total = self.next_total
            while size < BATCH_SIZE and old > 0:
                old -= 1
                due = self.nodes[old] >> 53
                self.batch_indices[size] = old
                size += due == self.total
                next_total = min(next_total, due | NOT_DUE * (due == self.total))
            self.next_total = next_total
            self._expand(size)
            self._store_children()

    def _expand(self, size: int) -> None:
        batch = self.batch
        batch.size = size
        for column in range(size):
            node = self.nodes[self.batch_indices[column]]
            batch.keys[column] = node & KEY_BITS
            batch.wanted[column] = self.total - _depth(node) - 1
        batch.expand()
        for column in range(size):
            depth = self.total - batch.wanted[column] - 1
            bound = batch.next_bounds[column]
            due = (depth + 1 + bound) | NOT_DUE * (bound == NEVER)
            self.nodes[self.batch_indices[column]] = _node(batch.keys[column], depth, due)
            self.next_total = min(self.next_total, due)

    def _store_children(self) -> None:
        batch = self.batch
        while self.slot_count < min(2 * (self.count + batch.children), self._slots_max()):
            self._grow_slots()
        self._prefetch()
        for child in range(batch.children):
            key = batch.child_keys[child]
            if self._claim_slot(key, self.count):
                if self.count == self.capacity:
                    raise OutOfBudget("memory")
                column = batch.child_columns[child]
                self.nodes[self.count] = _node(key, self.total - batch.wanted[column], self.total)
                self.parents[self.count] = self.batch_indices[column]
                self.count += 1
                if batch.wanted[column] == 0:
                    self.goal = self.count - 1
                    return

    def _prefetch(self) -> None:
        """Read what storing the children will read, in loops so short that the cache misses overlap."""
        batch = self.batch
        fetched = 0
        for child in range(batch.children):
            fetched |= self.slots[self._home(_hash(batch.child_keys[child]))]
        for child in range(batch.children):
            hashed = _hash(batch.child_keys[child])
            other = self.slots[self._home(hashed)] ^ _tag(hashed)
            fetched |= self.nodes[(other - 1) * ((other > 0) & (other <= INDEX_BITS))]
        self.fetched = fetched  # Kept only so that the compiler keeps the reads.

    def _claim_slot(self, node: int, index: int) -> bool:
        """Point a slot at `index`, unless this position has one already."""
        hashed = _hash(node)
        tag = _tag(hashed)
        slot = self._home(hashed)
        while self.slots[slot]:
            other = self.slots[slot] ^ tag
            if other <= INDEX_BITS and (self.nodes[other - 1] ^ node) & KEY_BITS == 0:
                return False
            slot = slot + 1 if slot + 1 < self.slot_count else 0
        self.slots[slot] = tag | (index + 1)
        return True

    def _home(self, hashed: int) -> int:
        return (hashed >> 32) * self.slot_count >> 32

    def _slots_max(self) -> int:
        return self.capacity * 3 // 2 + 2

    def _grow_slots(self) -> None:
        self.slot_count = min(max(4 * self.slot_count, 4096), self._slots_max())
        self.slots = zeros("I", self.slot_count)
        for index in range(self.count):
            if index % 4096 == 0:
                self.budget.check_clock()
            self._claim_slot(self.nodes[index], index)

    def _path(self) -> list[set[int]]:
        path: list[set[int]] = []
        index = self.goal
        while True:
            path.insert(0, set(int(self.nodes[index]).to_bytes(8, "little")[: self.batch.robots]))
            if _depth(self.nodes[index]) == 0:
                return path
            index = self.parents[index]


def _node(key: int, depth: int, due: int) -> int:
    return key | depth << 42 | due << 53


def _depth(node: int) -> int:
    return node >> 42 & 0x7FF


def _tag(hashed: int) -> int:
    return (hashed >> 26 & 63) << 26


def _hash(node: int) -> int:
    return (node & KEY_BITS) * GOLDEN_RATIO & WORD_BITS
