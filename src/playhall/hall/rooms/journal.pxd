cimport cython

from playhall.core.run.machine cimport Machine
from playhall.hall.rooms.pending cimport PendingCommit


@cython.final
cdef class Journal:
    cdef readonly object record
    cdef object _entries_max, _random, _roll_over_at
    cdef Machine _machine
    cdef bint _record_stale
    cdef Py_ssize_t _snapshot_due, _unsnapshotted

    cpdef append(self, PendingCommit pending, entry)

    cdef _write_in(self, PendingCommit pending, first_seq)
