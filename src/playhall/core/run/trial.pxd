cimport cython

from playhall.core.run.draft cimport Draft


@cython.locals(draft=Draft, accepted=list)
cpdef tuple accepted_moves(rules, state, player, now)
