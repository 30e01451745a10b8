cimport cython

from playhall.hall.clock cimport Clock


cdef class Session:
    cdef public object hall, peer, game, visitor
    cdef public bint ended
    cdef object _hello_timer
    cdef Clock _clock
    cdef double _allowance, _metered_at, _rate
    cdef Py_ssize_t _depth_max

    @cython.locals(now=double, rate=double, allowance=double)
    cdef bint _within_rate(self) except -1

    cpdef command(self, message)


cdef class RoomSession(Session):
    cdef public object key, player, room, tab, watch, welcomed

    cpdef command(self, message)
