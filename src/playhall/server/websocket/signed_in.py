"""A conversation with someone whom the site around Playhall has signed in."""

from collections.abc import Callable
from contextlib import suppress

from playhall.core.declare.codec import encode
from playhall.core.declare.declarations import Refused
from playhall.hall.identity import SEAT_PREFIX
from playhall.hall.session import Peer
from playhall.protocol.messages import UNREADABLE, Hello, decode_client_message
from playhall.server.http.visitors import SIGNED_IN
from playhall.server.websocket.connection import Conversation


class SignedIn:
    """Stands between a socket and its session. The session knows the site's token, and the client its own.

    So every node of a cluster can tell who it is, and the browser keeps nothing that outlasts a sign-out.
    """

    __slots__ = ("_clients_token", "_peer", "_session", "_sites_token", "_token", "address")

    def __init__(self, token: str, begin: Callable[[Peer], Conversation], peer: Peer) -> None:
        self.address = peer.address
        self._peer = peer
        self._token: str | None = token  # Until the hello.
        self._sites_token, self._clients_token = encode(token), encode(SIGNED_IN)
        self._session = begin(self)

    def receive(self, data: bytes | str) -> None:
        token, self._token = self._token, None
        if token is not None:
            with suppress(*UNREADABLE):  # The session says what is wrong.
                hello = decode_client_message(data)
                if isinstance(hello, Hello) and not (hello.token or "").startswith(SEAT_PREFIX):
                    self._clients_token, hello.token = encode(hello.token or SIGNED_IN), token
                    data = encode(hello)
        self._session.receive(data)

    def end(self, reason: Refused) -> None:
        self._session.end(reason)

    def lost(self) -> None:
        self._session.lost()

    def send(self, *messages: bytes) -> None:
        self._peer.send(*(message.replace(self._sites_token, self._clients_token) for message in messages))

    def close(self) -> None:
        self._peer.close()
