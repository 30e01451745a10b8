"""A* with partial expansion. `search.pxd` gives the C types; this file also runs as it is.

A position's *total* is its depth plus its bound. The search admits every position of one total, then of the
next. Children with a higher total are not stored: their parent notes when it is *due* to be expanded again.
So each position is stored once, the first solution is a shortest one, and when nothing is due there is none.

A *key* packs a position, a byte per robot: the goal robot lowest, then the helpers in rising order, since
it does not matter which helper is which. A *node* is a key (40 bits), a depth (12) and a due total (12).
"""

from .board import Board
from .budget import Budget, zeros

STATES_MAX = (1 << 26) - 1

# Compiled, these are C variables that other modules cannot see.
NEVER = 255
NOT_DUE = 0xFFF
KEY_BITS = (1 << 40) - 1
INDEX_BITS = STATES_MAX
WORD_BITS = (1 << 64) - 1
GOLDEN_RATIO = 0x9E3779B97F4A7C15
BATCH = 256
CHILDREN_MAX = 20
BYTES_PER_STATE = 18  # A node, its parent's index, and one and a half slots.


class Full(Exception):
    """The search has as many positions as it may hold."""


class Search:
    def __init__(
        self,
        board: Board,
        start: list[int],
        solo: bytearray,
        table: bytearray,
        states_max: int,
        budget: Budget,
    ) -> None:
        self.budget = budget
        self.reach = board.reach
        self.solo = solo
        self.table = table
        self.robots = len(start)
        self.squares = start + [0] * (5 - len(start))
        self.total = 0
        self.due = 0
        self.next_total = 0

        self.capacity = min(states_max, (budget.bytes_max - len(table)) // BYTES_PER_STATE)
        if self.capacity < 1:
            raise Full
        self.count = 0
        self.goal = -1
        self.nodes = zeros("Q", self.capacity)
        self.parents = zeros("I", self.capacity)
        # Open addressing. A slot holds a node's index plus one, under six bits of its hash.
        self.slot_count = 0
        self._grow_slots()

        # Children wait here, so that their slots are fetched from memory together.
        self.waiting = 0
        self.waiting_nodes = zeros("Q", BATCH + CHILDREN_MAX)
        self.waiting_parents = zeros("I", BATCH + CHILDREN_MAX)
        self.fetched = 0

    def run(self) -> list[set[int]] | None:
        """The occupied squares at each step of a shortest solution, or None if there is no solution."""
        bound = self._bound(self.squares[0])
        if bound == NEVER:
            return None
        self.total = bound
        self._queue(self._key(0, self.squares[0]), 0, 0, bound)
        while self.total != NOT_DUE:
            self.budget.need_moves(self.total)
            self.next_total = NOT_DUE
            self._admit_total()
            if self.goal >= 0:
                return self._path()
            self.total = self.next_total
        return None

    def _admit_total(self) -> None:
        """Expand all that is due. New nodes go first: they are the ones that may reach the goal now."""
        old = fresh = self.count
        batches = 0
        while self.goal < 0 and (old > 0 or fresh < self.count or self.waiting > 0):
            if batches % 16 == 0:
                self.budget.check_clock()
            batches += 1
            self._store_waiting()
            for _ in range(BATCH):
                if self.waiting >= BATCH:
                    break
                if fresh < self.count:
                    self._visit(fresh)
                    fresh += 1
                elif old > 0:
                    old -= 1
                    self._visit(old)
                else:
                    break

    def _visit(self, index: int) -> None:
        node = self.nodes[index]
        self.due = node >> 52
        if self.due == self.total:
            for robot in range(self.robots):
                self.squares[robot] = node >> 8 * robot & 255
            depth = node >> 40 & 0xFFF
            self.due = NOT_DUE
            for robot in range(self.robots):
                self._move_robot(robot, index, depth + 1)
            self.nodes[index] = _node(node & KEY_BITS, depth, self.due)
        self.next_total = min(self.next_total, self.due)

    def _move_robot(self, robot: int, parent: int, depth: int) -> None:
        square = self.squares[robot]
        up = self.reach[4 * square]
        right = self.reach[4 * square + 1]
        down = self.reach[4 * square + 2]
        left = self.reach[4 * square + 3]
        # Read as one long line, the board puts a robot in another row further off than any wall.
        # The same holds for columns once the board is mirrored.
        mirrored = _mirror(square)
        for other in range(self.robots):
            gap = self.squares[other] - square
            right = min(right, (gap - 1) & 255)
            left = min(left, (-gap - 1) & 255)
            gap = _mirror(self.squares[other]) - mirrored
            down = min(down, (gap - 1) & 255)
            up = min(up, (-gap - 1) & 255)
        if up:
            self._consider(robot, square - 16 * up, parent, depth)
        if right:
            self._consider(robot, square + right, parent, depth)
        if down:
            self._consider(robot, square + 16 * down, parent, depth)
        if left:
            self._consider(robot, square - left, parent, depth)

    def _consider(self, robot: int, stop: int, parent: int, depth: int) -> None:
        origin = self.squares[robot]
        self.squares[robot] = stop
        bound = self._bound(self.squares[0])
        self.squares[robot] = origin
        if bound == NEVER:
            return
        if depth + bound == self.total:
            self._queue(self._key(robot, stop), parent, depth, bound)
        elif depth + bound > self.total:
            self.due = min(self.due, depth + bound)

    def _bound(self, square: int) -> int:
        bound = self.solo[square]
        for helper in range(1, self.robots):
            bound = min(bound, self.table[self.squares[helper] << 8 | square])
        return bound

    def _key(self, robot: int, stop: int) -> int:
        """The key of the current position after one robot has moved."""
        key = 0
        for helper in range(self.robots - 1, 0, -1):
            if robot == 0:
                key = key << 8 | self.squares[helper]
            elif helper != robot:
                key = key << 8 | max(stop, self.squares[helper])
                stop = min(stop, self.squares[helper])
        key = key << 8 | stop
        return key if robot == 0 else key << 8 | self.squares[0]

    def _queue(self, key: int, parent: int, depth: int, bound: int) -> None:
        self.waiting_nodes[self.waiting] = _node(key, depth, depth + bound)
        self.waiting_parents[self.waiting] = parent
        self.waiting += 1

    def _store_waiting(self) -> None:
        if 2 * (self.count + self.waiting) > self.slot_count:
            self._grow_slots()
        fetched = 0
        for child in range(self.waiting):
            fetched |= self.slots[self._home(_hash(self.waiting_nodes[child]))]
        self.fetched = fetched  # Kept only so that the compiler keeps the reads.
        for child in range(self.waiting):
            node = self.waiting_nodes[child]
            if self._claim_slot(node, self.count):
                if self.count == self.capacity:
                    raise Full
                self.nodes[self.count] = node
                self.parents[self.count] = self.waiting_parents[child]
                self.count += 1
                if self.solo[node & 255] == 0:
                    self.goal = self.count - 1
                    break
        self.waiting = 0

    def _claim_slot(self, node: int, index: int) -> bool:
        """Point a slot at `index`, unless this position has one already."""
        hashed = _hash(node)
        tag = (hashed >> 26 & 63) << 26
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

    def _grow_slots(self) -> None:
        slot_count = min(max(4 * self.slot_count, 4096), self.capacity * 3 // 2 + 2)
        if slot_count > self.slot_count:
            self.slot_count = slot_count
            self.slots = zeros("I", slot_count)
            for index in range(self.count):
                if index % 4096 == 0:
                    self.budget.check_clock()
                self._claim_slot(self.nodes[index], index)

    def _path(self) -> list[set[int]]:
        path: list[set[int]] = []
        index = self.goal
        while True:
            path.insert(0, set(int(self.nodes[index]).to_bytes(8, "little")[: self.robots]))
            if index == 0:
                return path
            index = self.parents[index]


def _node(key: int, depth: int, due: int) -> int:
    return key | depth << 40 | due << 52


def _hash(node: int) -> int:
    return (node & KEY_BITS) * GOLDEN_RATIO & WORD_BITS


def _mirror(square: int) -> int:
    """Swap x and y."""
    return (square << 4 | square >> 4) & 255
