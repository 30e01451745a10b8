"""What a server does for a room, done at once and with no server: for tests, the arena and training."""
