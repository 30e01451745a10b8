"""What a game says about life beyond its rooms: results going out, and the date and records coming in."""
