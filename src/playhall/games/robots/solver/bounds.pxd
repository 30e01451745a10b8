cimport cython

ctypedef unsigned char byte

cdef int SQUARES, NEVER, PAIRS

@cython.locals(square=int, collision=int, stop=int, blocker=int, row=int, approach=int, third=int)
cpdef triple_table(board, bytearray solo, budget)

@cython.locals(block=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t, least=byte)
cdef void _let_either_be_partner(byte* plane) noexcept

@cython.locals(table=bytearray, pair=int, moves=int)
cdef bytearray _duo_moves(board, bytearray solo, budget)

@cython.locals(moves=byte, heading=int, step=int, distance=int, earlier=int)
cdef void _undo_moves(byte* reach, byte* table, list queues, int pair, int mover, int other, int stride) except *

@cython.locals(width=int, reach=bytearray, back=int, forth=int, step=int, square=int, sweeps=int, changed=bint)
cdef bytearray _spread(board, bytearray table, budget)

@cython.locals(column=Py_ssize_t, place=int, row=Py_ssize_t, least=byte, changes=byte)
cdef bint _spread_run(byte* table, byte* best, Py_ssize_t width, int first, int step, int length) noexcept

@cython.locals(column=Py_ssize_t)
cdef void _offer(byte* table, Py_ssize_t at, byte* source, Py_ssize_t start, Py_ssize_t width, byte cost) noexcept

@cython.locals(room=byte)
cdef byte _plus(byte moves, byte cost) noexcept

@cython.locals(result=bytearray, cells=cython.p_uchar, row=Py_ssize_t, column=Py_ssize_t)
cdef bytearray _transposed(byte* table)
