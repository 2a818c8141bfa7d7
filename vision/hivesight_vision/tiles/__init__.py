"""Finds loose hexagonal tiles and their lattice, for Honeycombs and Hive alike."""

MODELS = ("tiles", "faces")  # in the order in which a photo needs them
