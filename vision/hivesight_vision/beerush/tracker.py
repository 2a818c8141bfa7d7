"""BeeRush is followed as any printed board is."""

from functools import partial

from hivesight_rules.match.setup import Setup
from hivesight_vision.beerush.earlier import Earlier
from hivesight_vision.beerush.reader import sight
from hivesight_vision.printed.tracker import PrintedTracker
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.tracker import Tracker


def tracker(setup: Setup, taught: Taught) -> Tracker:
    with_earlier = partial(sight, earlier=Earlier())
    return PrintedTracker(setup, lambda *view: with_earlier(*view).table, lambda cell: any(cell.edges))
