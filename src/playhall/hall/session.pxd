from playhall.hall.clock cimport Clock
from playhall.pacing cimport RateLimit


cdef class Session:
    cdef readonly object services, peer, game, visitor
    cdef readonly bint ended
    cdef object _hello_timer, _input_name
    cdef RateLimit _input_rate
    cdef Clock _clock
    cdef readonly RateLimit rate
    cdef Py_ssize_t _depth_max

    cpdef command(self, message)


cdef class RoomSession(Session):
    cdef readonly object key, display, player, room, tab, watch, welcomed
    cdef object _find_room

    cpdef command(self, message)
