"""Renders chosen tables in a plain, clearly printed edition."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from hivesight_datasets.art.editions import Mould, hive_edition
from hivesight_datasets.art.library import Library
from hivesight_datasets.sample import sample_edition
from hivesight_datasets.scene import layouts, photos
from hivesight_datasets.scene.stage import Arrangement, Props, render
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.detections import Detections

PROPS = Props(Library(), [])


@cache
def edition(game):
    if game == "hive":
        return replace(hive_edition(Random(3), PROPS.library), mould=Mould(0.6, 0.15, 0.07, 0.4, 0.5), size=1.45)
    return sample_edition()


def laid(tiles, x=0, y=0, seed=0):
    rng = Random(seed)
    grid = replace(layouts.Grid.around(rng, [tile.cell for tile in tiles], 0), gap=0.03)
    return [replace(t, x=t.x + x, y=t.y + y) for t in (grid.lay(rng, tile) for tile in tiles)]


def comb(count, mismatches=0, x=0, y=0, seed=0):
    return laid(layouts.comb(Random(seed), count, mismatches, powers=0.25), x, y, seed)


def photograph(tiles, size=(1400, 1050), tilt=20, fill=0.9, covered_by=None, seed=1):
    """A BGR picture and its truth."""
    camera = photos.framing(tiles, size, tilt, fill, 1.2)
    scene = Arrangement(edition(tiles[0].kind), tiles, layouts.Grid(0, 0, (0, 0)), camera, 0, 0, covered_by)
    rgb, truth = render(Random(seed), scene, PROPS)
    return np.ascontiguousarray(rgb[..., ::-1]), truth


def stack(colours, x, y=0):
    """From the bottom up."""
    return [
        layouts.Laid("hive", x, y, np.pi / 6, height, piece=f"{colour}B", buried=height < len(colours))
        for height, colour in enumerate(colours, 1)
    ]


def seen(tiles, tilt):
    """A picture of the tiles, and their true outlines."""
    image, truth = photograph(tiles, (800, 500), tilt)
    columns = (np.array([tile[part] for tile in truth["tiles"]]) for part in ("center", "shape", "drop"))
    count = len(truth["tiles"])
    return Pyramid(image[..., ::-1].copy()), Detections.unexamined(*columns, np.zeros((count, 3)), np.ones(count))
