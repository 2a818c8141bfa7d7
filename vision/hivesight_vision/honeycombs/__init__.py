"""Reads and follows Honeycombs."""

from hivesight_vision import tiles

MODELS = (*tiles.MODELS, "symbols")
