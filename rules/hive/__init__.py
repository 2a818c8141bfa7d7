"""Hive: what can be said of a position."""
