"""The games' rules, on the standard library alone. Internal: use `hivesight score`."""
