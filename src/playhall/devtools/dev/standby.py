"""Answers the port while no rules run, or a browser would wait there without a word."""

import socket
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playhall.devtools.dev.faults import Fault

POLL_SECONDS = 0.02
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="2">
<title>The game is not running · Playhall</title>
<main style="max-width: 46rem; margin: 3rem auto; padding: 1rem; font-family: system-ui, sans-serif">
<h1>{title}</h1>
<pre style="overflow: auto">{detail}</pre>
<p>Mend it and save. This page then opens by itself.</p>
</main>
"""


class Standby:
    """Gives every request the fault and status 503, from a thread, until it is stopped."""

    def __init__(self, listener: socket.socket, fault: Fault) -> None:
        page = _PAGE.format(title=escape(fault.title), detail=escape(fault.detail)).encode(errors="replace")

        class Handler(BaseHTTPRequestHandler):
            timeout = 5

            def do_GET(self) -> None:
                self.send_response(503)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Content-Length", str(len(page)))
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(page)

            def do_POST(self) -> None:
                self.do_GET()

            def log_message(self, format: str, *args: object) -> None:
                """The terminal has the fault already."""

        self._server = ThreadingHTTPServer(listener.getsockname()[:2], Handler, bind_and_activate=False)
        self._server.socket.close()
        self._server.socket = listener
        threading.Thread(target=self._server.serve_forever, args=(POLL_SECONDS,), daemon=True).start()

    def stop(self) -> None:
        """The port stays open."""
        self._server.shutdown()
