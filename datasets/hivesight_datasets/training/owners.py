"""A board of Radioactive Bees: which cells are covered, in which colour, and which are parts of one tile."""

from hivesight_datasets.training.sites import site_task
from hivesight_vision.radioactive_bees.owners import HOLDS

TASK = site_task("owners", "boards", HOLDS, radius=3, steps=40_000)
