"""Running a room's jobs and bots away from the event loop."""
