"""A hall's work for what outlives a room. The rules for it are in `playhall.results`."""
