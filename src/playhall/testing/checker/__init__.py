"""`playhall check`: plays seeded games to find faults and leaks, and shortens what it finds."""
