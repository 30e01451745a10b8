cimport cython

from playhall.hall.rooms.pending cimport PendingCommit


cdef class Committer:
    cdef dict __dict__
    cdef dict _next
    cdef object _task

    cpdef PendingCommit pending_for(self, listener)
