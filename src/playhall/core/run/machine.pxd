cimport cython

from playhall.core.run.agenda cimport Agenda
from playhall.core.declare.dispatch cimport CommandRule
from playhall.core.run.draft cimport Draft
from playhall.core.run.receipts cimport Receipts
from playhall.core.run.reduction cimport reduce_action
from playhall.core.replicate.replication cimport Step


@cython.final
cdef class Machine:
    cdef dict __dict__
    cdef public object game, rules, random, at, seq
    cdef public Agenda agenda
    cdef public Receipts receipts
    cdef public dict state, _unticked
    cdef public list _untold
    cdef tuple _seated
    cdef public bint careful, needs_tick

    @cython.locals(rule=CommandRule)
    cpdef Step command(self, player, tab, command_id, name, args, now)

    cdef bint _is_seated(self, player, seats) except -1

    @cython.locals(draft=Draft, step=Step, before=dict, after=dict, changed=dict)
    cdef Step _run(self, name, handle, command, now, bint hooks, player=*, tab=*, command_id=*, bint always_log=*)
