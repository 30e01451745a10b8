cimport cython
from libc.stdint cimport uint32_t, uint64_t

from .batch cimport Batch

cdef int NEVER, NOT_DUE, BATCH_SIZE
cdef uint32_t INDEX_BITS
cdef uint64_t KEY_BITS, WORD_BITS, GOLDEN_RATIO


@cython.final
cdef class Search:
    cdef object budget
    cdef Batch batch
    cdef int[256] batch_indices
    cdef int total, next_total, capacity, count, goal, slot_count
    cdef uint64_t fetched
    cdef uint64_t[::1] nodes
    cdef uint32_t[::1] parents, slots

    @cython.locals(old=int, fresh=int, size=int, due=int, next_total=int)
    cdef void _admit_total(self, list later) except *

    @cython.locals(batch=Batch, column=int, node=uint64_t, depth=int, bound=int, due=int)
    cdef void _expand(self, int size) noexcept

    @cython.locals(batch=Batch, child=Py_ssize_t, key=uint64_t, column=int)
    cdef void _store_children(self) except *

    @cython.locals(batch=Batch, fetched=uint64_t, child=Py_ssize_t, hashed=uint64_t, other=uint32_t)
    cdef void _prefetch(self) noexcept

    @cython.locals(hashed=uint64_t, tag=uint32_t, slot=int, other=uint32_t)
    cdef inline bint _claim_slot(self, uint64_t node, int index) noexcept

    cdef inline int _home(self, uint64_t hashed) noexcept

    cdef inline int _slots_max(self) noexcept

    @cython.locals(index=int)
    cdef void _grow_slots(self) except *

    @cython.locals(index=int)
    cdef list _path(self)


cdef uint64_t _node(uint64_t key, uint64_t depth, uint64_t due) noexcept
cdef int _depth(uint64_t node) noexcept
cdef uint32_t _tag(uint64_t hashed) noexcept
cdef uint64_t _hash(uint64_t node) noexcept
