cimport cython

from playhall.core.declare.values cimport unsendable
from playhall.core.replicate.patch cimport diff
from playhall.core.replicate.views cimport Views
from playhall.core.run.reduction cimport Effect
from playhall.core.run.transition cimport Transition, Updates


@cython.final
cdef class Replicator:
    cdef object _rules
    cdef Views _views
    cdef dict _unticked, _derived_from
    cdef list _untold

    @cython.locals(twin=Replicator)
    cpdef Replicator fork(self, views)

    cpdef dict shown(self, dict state)

    cpdef hold(self, dict before, dict changed, list effects)

    @cython.locals(before=dict, after=dict, patch=list, own=dict, personal=dict, effect=Effect, updates=Updates)
    cpdef Updates updates(self, Transition transition, viewer=*)

    @cython.locals(views=Views, before=dict, after=dict, viewers=list, places=list, olds=list, operations=list)
    cdef _diff_derived(self, Transition transition, viewer, list patch, dict own)


cdef bint _is_same(dict one, dict other) except -1


@cython.locals(operation=tuple)
cdef _note_slips(Updates updates, list patch)


@cython.locals(effect=Effect)
cdef _encode_update(Transition transition, player, list patch)
