cimport cython

cdef list _TEXT_HEADERS
cdef int _SHORT_BYTES_MAX

@cython.locals(length=Py_ssize_t, usual=bint)
cpdef bytes frame(int kind, payload)


@cython.final
cdef class FrameReader:
    cdef bytes _bytes, _fragments
    cdef Py_ssize_t _at, _message_bytes_max
    cdef int _begun
    cdef bint _deflate

    cpdef feed(self, bytes data)

    @cython.locals(data=bytes, at=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, length=Py_ssize_t, first=int, second=int, usual=bint)
    cpdef tuple read(self)

    @cython.locals(opcode=int, reserved=int)
    cdef _check(self, int first, Py_ssize_t length)

    cdef tuple _assemble(self, int first, bytes payload)

    cdef bytes _inflate(self, bytes message)


@cython.locals(plain=bytearray, index=Py_ssize_t)
cdef bytes _unmasked(bytes data, Py_ssize_t start, Py_ssize_t length)
