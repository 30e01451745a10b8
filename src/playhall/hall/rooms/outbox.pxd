cimport cython

from playhall.core.run.transition cimport Updates
from playhall.hall.rooms.pending cimport Delivery, PendingCommit
from playhall.hall.session cimport RoomSession


cdef class Outbox:
    cdef readonly dict sessions
    cdef public PendingCommit held
    cdef dict _steps
    cdef object _ticks, _logged_bytes

    cpdef hold_for(self, PendingCommit pending)

    @cython.locals(held=PendingCommit, personal=dict, session=RoomSession)
    cpdef broadcast(self, Updates updates, sender=*, command_id=*)

    @cython.locals(delivery=Delivery, session=RoomSession)
    cpdef release(self, PendingCommit pending)


cdef _deliver(RoomSession session, message, answers)

cdef _wake(PendingCommit pending, bint stored)
