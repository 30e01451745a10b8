cimport cython


@cython.final
@cython.freelist(8)
cdef class Effect:
    cdef public object name, action, told, readers


cpdef Effect reduce_action(dict state, rule, action, to, dict changed, bint careful)
