"""A line between a browser and its server, on loopback, which a test can cut or slow down."""

import contextlib
import queue
import socket
import threading
import time


class Line:
    """Open `line.url` in place of the server's."""

    def __init__(self, server):
        self.bytes_per_second = None  # Towards the browser, for each connection.
        self.delay_seconds = 0.0  # Each way.
        self._server = server
        self._up = True
        self._cuts = 0
        self._silent = False
        self._sockets = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, *, silently=False):
        """Silently, nothing is closed. Either way no connection survives, as when a phone changes network."""
        self._up, self._silent = False, silently
        self._cuts += 1
        if not silently:
            _hang_up(*self._sockets)

    def restore(self):
        self._up = True

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        _hang_up(self._listener, *self._sockets)
        for each in (self._listener, *self._sockets):
            each.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                self._sockets.append(near)
                if self._up:
                    try:
                        far = socket.create_connection(("127.0.0.1", self._server.port))
                    except ConnectionError:  # The server is down.
                        _hang_up(near)
                        continue
                    self._sockets.append(far)
                    for ends in ((near, far, False), (far, near, True)):
                        threading.Thread(target=self._carry, args=(*ends, self._cuts), daemon=True).start()
                elif not self._silent:
                    _hang_up(near)

    def _carry(self, source, sink, downwards, cuts):
        arrivals = queue.SimpleQueue()
        threading.Thread(target=self._take, args=(source, arrivals, downwards), daemon=True).start()
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for due, data in iter(arrivals.get, None):
                time.sleep(max(due - time.monotonic(), 0))
                if cuts != self._cuts:
                    break
                sink.sendall(data)
        if cuts == self._cuts:
            _hang_up(source, sink)

    def _take(self, source, arrivals, downwards):
        with contextlib.suppress(OSError):
            while data := source.recv(16384):
                arrivals.put((time.monotonic() + self.delay_seconds, data))
                if downwards and self.bytes_per_second:  # Here, so that the server feels it.
                    time.sleep(len(data) / self.bytes_per_second)
        arrivals.put(None)


def _hang_up(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
