"""What outlives a room: history, profiles, ratings and leaderboards, kept as rows of a `ResultStore`."""
