"""Finds a printed board of cells, for Radioactive Bees and BeeRush alike."""
