"""The CPU time of a warm read of Radioactive Bees and of BeeRush, beside one of Honeycombs, all at 1600 x 1200."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from random import Random
from statistics import median
from time import process_time

import cv2

import hivesight
from hivesight_datasets.art.library import Library
from hivesight_datasets.sample import sample_table
from hivesight_datasets.scene.beerush import beerush_photo
from hivesight_datasets.scene.radioactive_bees import radioactive_bees_photo
from hivesight_datasets.scene.stage import Props
from hivesight_vision.arrays import Array

PHOTOS, ROUNDS = 7, 5
SIZE = (1600, 1200)
PROPS = Props(Library(), [])
MAKERS: dict[str, Callable[[Random], Array]] = {
    "honeycombs": lambda rng: sample_table(rng, tiles=26, leftovers=0, size=SIZE)[0],
    "radioactive-bees": lambda rng: radioactive_bees_photo(rng, PROPS)[0],
    "beerush": lambda rng: beerush_photo(rng, PROPS)[0],
}


def photos(game: str) -> Iterator[bytes]:
    for seed in count():
        if (rgb := MAKERS[game](Random(seed))).shape[1::-1] == SIZE:
            yield cv2.imencode(".jpg", rgb[..., ::-1])[1].tobytes()


def cost_ms(photo: bytes, game: str) -> float:
    start = process_time()
    hivesight.read(photo, game)
    return (process_time() - start) * 1000


def main() -> None:
    files = {game: list(islice(photos(game), PHOTOS)) for game in MAKERS}
    # The games take turns, so that a busy spell of the machine falls on all of them. The first round warms up.
    rounds = [{game: [cost_ms(photo, game) for photo in files[game]] for game in files} for _ in range(ROUNDS + 1)][1:]
    costs = {game: median(ms for each in rounds for ms in each[game]) for game in files}
    for game, ms in costs.items():
        print(f"{game:18}{ms:7.1f} ms {ms / costs['honeycombs']:6.2f}x")


if __name__ == "__main__":
    main()
