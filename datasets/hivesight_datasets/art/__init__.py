"""Random artwork for tiles."""
