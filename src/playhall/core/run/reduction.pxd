cimport cython

from playhall.core.declare.dispatch cimport ActionRule, Reducer


@cython.final
@cython.freelist(8)
cdef class Effect:
    cdef public object name, action, told, readers


@cython.locals(reducer=Reducer)
cpdef Effect reduce_action(dict state, ActionRule rule, action, to, dict changed, bint check_purity)
