"""What an author declares a game with, and the tables that the declarations fill in."""
