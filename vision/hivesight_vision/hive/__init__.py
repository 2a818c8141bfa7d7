"""Reads and follows Hive."""
