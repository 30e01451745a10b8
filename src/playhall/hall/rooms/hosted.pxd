cimport cython

from playhall.core.run.agenda cimport Agenda
from playhall.core.declare.dispatch cimport CommandRule
from playhall.core.run.machine cimport Machine
from playhall.core.run.transition cimport Transition
from playhall.hall.clock cimport Clock
from playhall.hall.rooms.committer cimport Committer, Parcel
from playhall.hall.rooms.journal cimport Journal
from playhall.hall.rooms.outbox cimport Outbox
from playhall.hall.session cimport RoomSession


@cython.final
cdef class HostedRoom:
    cdef dict __dict__
    cdef object __weakref__
    cdef public object hall, jobs, tenancy, _timer, _tick
    cdef public Machine machine
    cdef public Journal journal
    cdef public Outbox outbox
    cdef public double origin
    cdef Clock _clock
    cdef Committer _committer
    cdef list _gathered

    cpdef now(self)

    @cython.locals(machine=Machine, rule=CommandRule)
    cpdef command(self, session, message)

    @cython.locals(machine=Machine, gathered=list, commands=dict)
    cdef _run_gathered(self)

    @cython.locals(transition=Transition)
    cdef _run(self, Machine machine, RoomSession session, message, CommandRule rule, now)

    cdef _ask_for_tick(self, Machine machine)

    @cython.locals(machine=Machine, agenda=Agenda)
    cpdef _apply(self, Transition transition, sender=*, command_id=*)

    @cython.locals(parcel=Parcel)
    cpdef Parcel parcel(self)
