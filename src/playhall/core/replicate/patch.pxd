cimport cython

cdef frozenset _SCALARS
cdef dict _fields
cdef object _ABSENT

@cython.locals(fields=tuple, keys=list)
cpdef diff(old, new, tuple path, list patch, bint by_value=*)

@cython.locals(start=Py_ssize_t)
cdef _diff_mapping(old, new, list keys, tuple path, list patch, bint by_value)

@cython.locals(moved=list, shorter=Py_ssize_t)
cdef _diff_sequence(old, new, tuple path, list patch, bint by_value)

@cython.locals(changes=Py_ssize_t)
cdef bint _is_shorter_whole(old, new, list moved) except -1
