cimport cython


@cython.final
cdef class Receipts:
    cdef public dict applied, _refused

    @cython.locals(tabs=dict, ids=list)
    cpdef bint was_applied(self, player, tab, command_id) except -1

    @cython.locals(tabs=dict, ids=list)
    cpdef note_applied(self, player, tab, command_id)
