cimport cython

cdef frozenset _PLAIN

cdef _parts(value)

@cython.locals(found=tuple)
cdef tuple _odd_number(value)

@cython.locals(found=tuple)
cpdef unsendable(value, tuple path)

cpdef bytes encode_finite(value, name)

@cython.locals(mine=list, theirs=list)
cdef tuple _difference(value, back)
