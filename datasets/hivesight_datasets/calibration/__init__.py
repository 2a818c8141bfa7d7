"""Fits `sure` to the bundled models, and tests it."""
