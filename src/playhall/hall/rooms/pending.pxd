cimport cython

from playhall.hall.session cimport RoomSession


@cython.final
cdef class Delivery:
    cdef readonly RoomSession session
    cdef readonly object message, answers
    cdef readonly bint acknowledge


@cython.final
cdef class PendingCommit:
    cdef readonly list writes, deliveries, waiters
