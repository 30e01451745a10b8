cimport cython


@cython.final
cdef class Delivery:
    cdef public object session, message, answers
    cdef public bint acknowledge


@cython.final
cdef class Parcel:
    cdef public list writes, outbox, waiters


cdef class Committer:
    cdef dict __dict__
    cdef dict _next
    cdef object _task

    cpdef Parcel parcel_for(self, room)
