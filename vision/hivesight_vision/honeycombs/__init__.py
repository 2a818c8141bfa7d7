"""Reads and follows Honeycombs."""
