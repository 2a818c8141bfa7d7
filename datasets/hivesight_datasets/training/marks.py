"""A BeeRush sheet: what each edge and each cell holds, and in which pen."""

from hivesight_datasets.scene.sheets import RADIUS
from hivesight_datasets.training.sites import site_task
from hivesight_vision.beerush.reader import HOLDS

TASK = site_task("marks", "sheets", HOLDS, RADIUS, steps=24_000)
