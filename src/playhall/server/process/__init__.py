"""The life of a server's process: ports, signals, logs and nodes."""
