"""WebSockets: from a handshake to a session's messages."""
