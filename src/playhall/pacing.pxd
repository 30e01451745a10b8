cimport cython


cdef double _ROUNDING


@cython.final
cdef class RateLimit:
    cdef double _allowance, _burst, _per_second, _spare, _spent_at
    cdef object _stall

    cpdef double allowance(self, double now) except? -1

    cpdef bint allows(self, double now, double count=*) except -1

    cpdef spend(self, double now, double count=*)

    cpdef bint take(self, double now, double count=*) except -1
