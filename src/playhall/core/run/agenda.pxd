cimport cython


@cython.final
cdef class Agenda:
    cdef dict __dict__
    cdef public object deadline, _rules
    cdef public frozenset inputs
    cdef public dict work, _found, _stuck, _finished
