"""Hosting rooms: loading, timers, commits, delivery, the queue and identity. No HTTP here."""
