"""One room in memory: loading it, storing what it does, and telling its sessions."""
