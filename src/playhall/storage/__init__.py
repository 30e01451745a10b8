"""Where rooms are kept: one interface, and the databases behind it."""
