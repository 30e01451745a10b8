"""What each viewer is sent: their whole state, and patches to it."""
