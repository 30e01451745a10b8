cimport cython

from playhall.core.declare.values cimport encode_finite


@cython.final
@cython.freelist(16)
cdef class _Memo:
    cdef object state, value
    cdef dict reads
    cdef bint failed


@cython.final
cdef class Views:
    cdef public object now
    cdef public tuple faults
    cdef object _rules
    cdef dict _alike
    cdef readonly dict _memos
    cdef tuple _busy
    cdef bint _check_purity

    @cython.locals(twin=Views)
    cpdef Views fork(self)

    @cython.locals(memo=_Memo, alike=_Memo)
    cpdef derived(self, state, name, player)

    cdef bint _holds(self, _Memo memo, state, player) except -1

    cdef bint _is_copy(self, key) except -1

    cdef _Memo _derive(self, piece, state, player, _Memo last)

    cdef _call(self, piece, state, player, dict reads)

    cdef _check_value(self, piece, value)

    cpdef _seen(self, state, player, name)

    cpdef _read(self, state, key)
