"""HTTP and WebSocket in front of the hall."""
