"""Who meets whom in a round, and who starts. The matching itself comes from outside: see `matching`."""
