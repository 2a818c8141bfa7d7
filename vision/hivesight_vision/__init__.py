"""Pixels to observations. Internal: use `hivesight.read`."""
