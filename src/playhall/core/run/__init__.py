"""Running a room: commands, timers and stored entries become state."""
