cimport cython

cdef frozenset _PLAIN
cdef object _EXACT_INTEGER_MIN

cdef _parts(value)

@cython.locals(found=tuple, worst=tuple, parts=tuple, index=Py_ssize_t, place=Py_ssize_t)
cdef tuple _odd_number(value)

@cython.locals(found=tuple)
cpdef unsendable(value, tuple path)

cpdef bytes encode_finite(value, name)

@cython.locals(mine=list, theirs=list)
cdef tuple _difference(value, back)
