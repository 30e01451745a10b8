"""`playhall dev`: a supervisor that keeps the port, and a fresh process for each version of the rules."""
