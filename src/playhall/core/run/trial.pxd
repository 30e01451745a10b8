cimport cython

from playhall.core.run.draft cimport Draft


@cython.locals(draft=Draft, after=dict)
cpdef dict state_after(rules, state, player, command, now, random)


@cython.locals(accepted=list)
cpdef tuple accepted_moves(rules, state, player, now, among)
