"""Reads and follows Hive."""

from hivesight_vision import tiles

MODELS = (*tiles.MODELS, "rims", "pieces", "walls")  # `stacks` waits until a height or a piece is unclear
