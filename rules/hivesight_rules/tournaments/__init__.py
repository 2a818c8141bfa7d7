"""Tournaments: who plays, the rounds, the standings and the clocks. Who meets whom is in `pairing`."""
