cimport cython


@cython.final
cdef class Clock:
    cdef object _loop_time
    cdef double _zero, _uptime_zero, _runs_until

    @cython.locals(loop_time=double)
    cpdef double now(self) except? -1

    @cython.locals(loop_time=double)
    cpdef double uptime(self) except? -1

    cpdef since(self, double zero)
