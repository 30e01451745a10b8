"""What the inspector shows of a room: its timeline and any step of it. It reads storage, not the room."""
