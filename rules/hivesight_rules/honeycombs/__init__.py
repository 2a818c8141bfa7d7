"""Honeycombs: matches, cores, powers and the three modes."""
