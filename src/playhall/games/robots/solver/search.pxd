cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef int NEVER, NOT_DUE, BATCH
cdef uint32_t INDEX_BITS
cdef uint64_t KEY_BITS, WORD_BITS, GOLDEN_RATIO


@cython.final
cdef class Search:
    cdef object budget
    cdef uint8_t[1024] reach
    cdef uint8_t[256] solo
    cdef const uint8_t[::1] table
    cdef int[5] squares
    cdef int robots, total, due, next_total, capacity, count, goal, waiting
    cdef int slot_count
    cdef uint32_t fetched
    cdef uint64_t[::1] nodes, waiting_nodes
    cdef uint32_t[::1] parents, slots, waiting_parents

    @cython.locals(old=int, fresh=int, batches=int)
    cdef void _admit_total(self) except *

    @cython.locals(node=uint64_t, robot=int, depth=int)
    cdef inline void _visit(self, int index) noexcept

    @cython.locals(square=int, up=int, right=int, down=int, left=int, mirrored=int, other=int, gap=int)
    cdef inline void _move_robot(self, int robot, int parent, int depth) noexcept

    @cython.locals(origin=int, bound=int)
    cdef inline void _consider(self, int robot, int stop, int parent, int depth) noexcept

    @cython.locals(bound=int, helper=int)
    cdef inline int _bound(self, int square) noexcept

    @cython.locals(key=uint64_t, helper=int)
    cdef inline uint64_t _key(self, int robot, int stop) noexcept

    cdef inline void _queue(self, uint64_t key, int parent, int depth, int bound) noexcept

    @cython.locals(fetched=uint32_t, child=int, node=uint64_t)
    cdef void _store_waiting(self) except *

    @cython.locals(hashed=uint64_t, tag=uint32_t, slot=int, other=uint32_t)
    cdef inline bint _claim_slot(self, uint64_t node, int index) noexcept

    cdef inline int _home(self, uint64_t hashed) noexcept

    @cython.locals(index=int)
    cdef void _grow_slots(self) except *

    @cython.locals(index=int)
    cdef list _path(self)


cdef uint64_t _node(uint64_t key, uint64_t depth, uint64_t due) noexcept
cdef uint64_t _hash(uint64_t node) noexcept
cdef int _mirror(int square) noexcept
