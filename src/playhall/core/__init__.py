"""Games, slices, rooms and replication. Nothing here does I/O, awaits, or reads a clock."""
