"""A room's past: stepping through its log, players' replays, and replay files."""
