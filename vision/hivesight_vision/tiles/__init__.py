"""Finds loose hexagonal tiles and their lattice, for Honeycombs and Hive alike."""
