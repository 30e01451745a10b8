cimport cython

from playhall.protocol.frames cimport FrameReader, frame


@cython.final
cdef class Connection:
    cdef public object address
    cdef object _hall, _inputs_per_second, _limits, _transport, _conversation, _last_shared, _open, _outbox_bytes_max
    cdef FrameReader _reader
    cdef bint _closing, _counted, _deflate
    cdef int _frames, _silent_beats, _stuck_beats
    cdef long long _excused_bytes, _unsent_unless_read
    cdef object _flood_limit

    cdef bytes _frame_shared(self, message)

    @cython.locals(unsent=cython.longlong, size=cython.longlong)
    cdef _write(self, bytes frames)

    @cython.locals(count=int, read=tuple)
    cdef _read_frames(self)

    cdef _handle(self, int opcode, bytes payload)
