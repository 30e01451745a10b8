cimport cython


@cython.final
cdef class Reducer:
    cdef public object slice, reduce, name, kind
    cdef public bint every, private, tells_all


@cython.final
cdef class ActionRule:
    cdef public object name, kind, decode
    cdef public list reducers, hooks
    cdef public bint transient, secret


@cython.final
cdef class CommandRule:
    cdef public object name, kind, decode, handle
    cdef public bint spectators, anytime, transient
