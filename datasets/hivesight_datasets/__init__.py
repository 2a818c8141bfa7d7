"""Synthesis, training, export and evaluation. Nothing imports this at run time."""
