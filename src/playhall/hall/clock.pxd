cimport cython


@cython.final
cdef class Clock:
    cdef object _loop_time, _stall
    cdef double _zero, _uptime_zero, _runs_until, _seen_running

    @cython.locals(loop_time=double)
    cpdef double now(self) except? -1

    @cython.locals(loop_time=double)
    cpdef double uptime(self) except? -1

    cpdef since(self, double zero)
