"""Generated videos of games, with their truth."""
