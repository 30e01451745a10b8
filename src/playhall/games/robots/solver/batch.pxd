cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

ctypedef Py_ssize_t index

cdef uint64_t SQUARE_BITS


@cython.final
cdef class Batch:
    cdef const uint8_t[::1] table
    cdef bint triples, turning
    cdef index robots, size, children
    cdef uint8_t[1024] reach
    cdef uint8_t[1792] squares
    cdef uint32_t[256] places
    cdef uint8_t[256] solo, wanted, next_bounds, distances, bounds, resting_bounds, chosen, entries, owed
    cdef uint64_t[256] keys
    cdef uint64_t[5120] child_keys
    cdef uint8_t[5120] child_columns

    @cython.locals(column=index, robot=index, mover=index, heading=index)
    cdef void expand(self) noexcept

    @cython.locals(row=index, column=index, other=index, vertical=bint, step=int)
    @cython.locals(backwards=uint8_t, here=uint8_t, there=uint8_t, gap=uint8_t)
    cdef void _slide(self, index mover, index heading) noexcept

    @cython.locals(goal_row=index, column=index, first=index, second=index, resting=index, last=index)
    cdef void _lower_bounds(self, index mover, bint moved) noexcept

    @cython.locals(column=index, place=uint32_t)
    cdef void _look_up(self, index first_row, index second_row, index third_row) noexcept

    @cython.locals(column=index, paid=uint8_t, owed=uint8_t)
    cdef void _charge_for_turn(self, index mover, index heading) noexcept

    @cython.locals(column=index, count=index, child=index, bound=uint8_t, later=uint8_t, axes=uint64_t)
    cdef void _choose_children(self, index mover) noexcept

    @cython.locals(stop=uint64_t, square=uint64_t, key=uint64_t, helper=index)
    cdef inline uint64_t _child_key(self, index column, index mover) noexcept


cdef index _row(index robot, index mover) noexcept
cdef uint8_t _along(uint8_t square, bint vertical, uint8_t backwards) noexcept
cdef uint8_t _all_if(bint condition) noexcept
