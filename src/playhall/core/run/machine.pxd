cimport cython

from playhall.core.run.agenda cimport Agenda
from playhall.core.declare.dispatch cimport CommandRule
from playhall.core.run.draft cimport Draft
from playhall.core.run.receipts cimport Receipts
from playhall.core.run.reduction cimport reduce_action
from playhall.core.replicate.replication cimport Replicator
from playhall.core.run.transition cimport Transition


@cython.final
cdef class Machine:
    cdef dict __dict__
    cdef public object game, rules, random, report, views, at, seq, stepper, sampler
    cdef public Agenda agenda
    cdef public Receipts receipts
    cdef public Replicator replicator
    cdef public dict state
    cdef tuple _seated
    cdef bint _told_of_slip
    cdef public bint check_purity, needs_tick

    @cython.locals(twin=Machine)
    cpdef Machine fork(self, random=*, bint watched=*)

    @cython.locals(rule=CommandRule)
    cpdef Transition command(self, player, tab, command_id, name, args, now)

    cdef _build_updates(self, Replicator replicator, Transition transition)

    cdef _tell_of(self, slip)

    cdef bint _is_seated(self, player, seats) except -1

    @cython.locals(draft=Draft, transition=Transition, before=dict, after=dict, changed=dict)
    cdef Transition _run(self, name, handle, command, now, bint hooks, player=*, tab=*, command_id=*, bint always_log=*)
