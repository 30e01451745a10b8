"""Storage in PostgreSQL, for a cluster."""
