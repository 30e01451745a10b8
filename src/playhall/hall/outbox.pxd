cimport cython

from playhall.core.replication cimport Step
from playhall.hall.committer cimport Parcel


cdef class Outbox:
    cdef public dict sessions
    cdef public Parcel held
    cdef object _ticks

    @cython.locals(held=Parcel, personal=dict)
    cpdef broadcast(self, Step step, sender=*, command_id=*)

    cpdef release(self, Parcel parcel)


cdef _wake(Parcel parcel, bint stored)
