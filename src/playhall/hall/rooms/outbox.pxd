cimport cython

from playhall.core.replicate.replication cimport Step
from playhall.hall.rooms.committer cimport Delivery, Parcel
from playhall.hall.session cimport RoomSession


cdef class Outbox:
    cdef public dict sessions
    cdef public Parcel held
    cdef object _ticks

    @cython.locals(held=Parcel, personal=dict, session=RoomSession)
    cpdef broadcast(self, Step step, sender=*, command_id=*)

    @cython.locals(delivery=Delivery, session=RoomSession)
    cpdef release(self, Parcel parcel)


cdef _deliver(RoomSession session, message, answers)

cdef _wake(Parcel parcel, bint stored)
