"""Reads photos of BeeRush."""
