"""Random tables, rendered with their truth."""
