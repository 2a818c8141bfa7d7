"""Which tracker follows each mode of Honeycombs."""

from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.setup import Setup
from hivesight_vision.honeycombs.big_eye import BigEye
from hivesight_vision.honeycombs.race_tracker import CombsTracker
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.tile_tracker import TileTracker
from hivesight_vision.video.tracker import Tracker


def tracker(setup: Setup, taught: Taught) -> Tracker:
    return TileTracker(BigEye(taught)) if setup.options.mode is Mode.BIG else CombsTracker(setup, taught)
