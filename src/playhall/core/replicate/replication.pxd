cimport cython

from playhall.core.replicate.patch cimport diff
from playhall.core.run.reduction cimport Effect


@cython.final
@cython.freelist(8)
cdef class Step:
    cdef public object at, entry, common
    cdef public dict before, after, changed, personal
    cdef public list effects

    @cython.locals(before=dict, after=dict, patch=list, own=dict, effect=Effect)
    cpdef encode_updates(self, rules)

    @cython.locals(effect=Effect)
    cdef _encode(self, player, list patch)
