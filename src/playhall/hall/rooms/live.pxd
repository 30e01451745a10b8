cimport cython

from playhall.core.declare.dispatch cimport CommandRule
from playhall.core.run.agenda cimport Agenda
from playhall.core.run.machine cimport Machine
from playhall.core.run.transition cimport Transition
from playhall.hall.clock cimport Clock
from playhall.hall.containment.meter cimport Meter
from playhall.hall.rooms.committer cimport Committer
from playhall.hall.rooms.journal cimport Journal
from playhall.hall.rooms.outbox cimport Outbox
from playhall.hall.rooms.pending cimport PendingCommit
from playhall.hall.session cimport RoomSession


@cython.final
cdef class LiveRoom:
    cdef readonly object key
    cdef readonly Machine machine
    cdef readonly Journal journal
    cdef Outbox _outbox
    cdef Clock _clock
    cdef Committer _committer
    cdef object _services, _listener, _commit_listener, _jobs, _timer, _tick, _deserted_at, _crowd
    cdef Meter _meter
    cdef object _sample
    cdef double _clock_zero
    cdef bint _any_command_counts
    cdef int _faults_told
    cdef list _gathered

    cpdef now(self)

    @cython.locals(rule=CommandRule)
    cpdef command(self, session, message)

    @cython.locals(gathered=list, commands=dict)
    cdef _run_gathered(self)

    @cython.locals(machine=Machine, transition=Transition)
    cdef _run(self, RoomSession session, message, CommandRule rule, now)

    @cython.locals(machine=Machine, agenda=Agenda)
    cdef _apply(self, Transition transition, sender=*, command_id=*)

    cpdef store(self, entry)

    @cython.locals(pending=PendingCommit)
    cdef PendingCommit _pending(self)

    cdef _ask_for_tick(self)

    cdef _take_input(self, RoomSession session, message, CommandRule rule)
