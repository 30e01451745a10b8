"""What every room has: members, seats, names and owners."""
