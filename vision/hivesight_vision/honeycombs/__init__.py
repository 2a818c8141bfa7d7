"""Reads and follows Honeycombs."""

from hivesight_vision import tiles

MODELS = (*tiles.MODELS, "symbols")  # `piles` waits until there is an unused tile
