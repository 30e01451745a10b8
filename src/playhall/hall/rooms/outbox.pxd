cimport cython

from playhall.core.run.transition cimport Updates
from playhall.hall.rooms.committer cimport Delivery, Parcel
from playhall.hall.session cimport RoomSession


cdef class Outbox:
    cdef public dict sessions
    cdef public Parcel held
    cdef object _ticks

    @cython.locals(held=Parcel, personal=dict, session=RoomSession)
    cpdef broadcast(self, Updates updates, sender=*, command_id=*)

    @cython.locals(delivery=Delivery, session=RoomSession)
    cpdef release(self, Parcel parcel)


cdef _deliver(RoomSession session, message, answers)

cdef _wake(Parcel parcel, bint stored)
