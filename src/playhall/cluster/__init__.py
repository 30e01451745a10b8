"""Several halls as one: PostgreSQL says who hosts each room, and Redis carries players' messages there."""
