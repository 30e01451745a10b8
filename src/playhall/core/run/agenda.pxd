cimport cython


@cython.final
cdef class Agenda:
    cdef dict __dict__
    cdef public object deadline, _rules, _report
    cdef public int _catch_ups, faults
    cdef bint _bots_move
    cdef public frozenset inputs, _failed
    cdef public dict work, _found, _stuck, _finished

    @cython.locals(twin=Agenda)
    cpdef Agenda fork(self, bint bots_move)
