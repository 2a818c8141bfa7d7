"""Hive: moves, games, their notation, and what a photographed position can tell."""
