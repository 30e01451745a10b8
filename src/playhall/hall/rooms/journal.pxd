cimport cython

from playhall.core.run.machine cimport Machine
from playhall.hall.rooms.committer cimport Parcel


@cython.final
cdef class Journal:
    cdef public object record
    cdef object _entries_max, _hall
    cdef Machine _machine
    cdef bint _record_stale
    cdef Py_ssize_t _snapshot_due, _unsnapshotted

    cpdef append(self, Parcel parcel, entry)

    cdef _write_in(self, Parcel parcel, first_seq)
