cimport cython

from playhall.hall.containment.meter cimport Meter
from playhall.hall.rooms.live cimport LiveRoom
from playhall.hall.rooms.outbox cimport Outbox


@cython.final
cdef class HostedRoom:
    cdef object __weakref__
    cdef readonly object key, game, returning, state
    cdef readonly Outbox outbox
    cdef object _services, _listener, _plan, _receipts, _failures, _clock_zero
    cdef Meter _meter
    cdef list _backlog, _unanswered

    @cython.locals(live=LiveRoom)
    cpdef command(self, session, message)
