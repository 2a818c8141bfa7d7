"""Reads photos of Radioactive Bees."""
