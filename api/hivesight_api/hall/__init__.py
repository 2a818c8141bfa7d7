"""Live tables and tournaments."""
