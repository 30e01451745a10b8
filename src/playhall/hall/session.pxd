cimport cython


cdef class Session:
    cdef public object hall, peer, game, visitor
    cdef public bint ended
    cdef object _clock, _hello_timer
    cdef double _allowance, _metered_at, _rate
    cdef Py_ssize_t _depth_max

    @cython.locals(now=double, rate=double, allowance=double)
    cdef bint _within_rate(self) except -1
