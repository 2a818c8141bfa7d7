"""Reads and follows Hive."""

from hivesight_vision import tiles

MODELS = (*tiles.MODELS, "rims", "pieces", "walls")
