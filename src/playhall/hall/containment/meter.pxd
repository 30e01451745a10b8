cimport cython


@cython.final
cdef class Meter:
    cdef public object doing, on_rested
    cdef readonly object watchdog
    cdef readonly bint resting
    cdef object _labelled, _logged_at, _meters, _overdue_steps, _rest, _room, _time, _version, _writes
    cdef object _writes_wait_until
    cdef bint _closed

    cpdef run(self, function, tuple arguments)
