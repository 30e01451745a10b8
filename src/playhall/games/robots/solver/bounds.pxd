cimport cython

ctypedef unsigned char byte

@cython.locals(width=Py_ssize_t, square=Py_ssize_t, changed=bint, best=bytearray)
cdef _spread(board, bytearray table, budget)

@cython.locals(column=Py_ssize_t)
cdef void _keep_least(byte* best, byte* table, Py_ssize_t start, Py_ssize_t width) noexcept

@cython.locals(column=Py_ssize_t, old=byte, new=byte, changes=byte)
cdef bint _offer_one_move(byte* best, byte* table, Py_ssize_t start, Py_ssize_t width) noexcept

cdef byte _one_more(byte moves) noexcept
