cimport cython

from playhall.core.declare.dispatch cimport ActionRule
from playhall.core.declare.values cimport encode_finite
from playhall.core.run.reduction cimport reduce_action


@cython.final
@cython.freelist(8)
cdef class Draft:
    cdef int _count
    cdef dict _state, changed, transient_changed
    cdef list effects, logged, transient_effects
    cdef object context

    @cython.locals(rule=ActionRule)
    cdef perform(self, rules, yielded, bint hooks, bint check_purity)

    cdef _replace(self, rules, new, yielded, bint check_purity)
