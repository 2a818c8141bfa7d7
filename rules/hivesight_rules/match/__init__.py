"""A match: its setup and a log that only grows, from which everything else is worked out."""
