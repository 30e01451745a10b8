cimport cython


@cython.final
@cython.freelist(8)
cdef class Updates:
    cdef public object common, slip
    cdef public dict personal


@cython.final
@cython.freelist(8)
cdef class Transition:
    cdef public object at, entry
    cdef public dict before, after, changed
    cdef public list effects
    cdef public Updates updates
