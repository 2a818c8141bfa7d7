"""Puts the rest of the box on a scripted game's table, with the hands that go to it."""

import cmath
import math
from dataclasses import replace
from random import Random

from hivesight_datasets.scene.layouts import PIECES, Laid
from hivesight_datasets.video.footage import seats_round
from hivesight_datasets.video.scripts import Script, Tiles, Visit

_CLEARANCE = 3.1  # tile radii between a spare tile and any place that the board will take
_HELD, _STOCK = 3, 8  # tiles
_IDLE = 0.15  # the chance at each turn of a hand that only points, or of a piece held in thought


def _spots(rng: Random, script: Script, bearing: float, count: int, taken: list[complex]) -> list[Laid]:
    """Free places in rows that face the middle, as near to it as they may be. They are added to `taken`."""
    board = {complex(tile.x, tile.y) for visit in script.visits for tile in visit.tiles.values() if tile.cell}
    way, spots = cmath.rect(1, bearing), list[Laid]()
    for row in range(2, 40):
        for across in (0, 1, -1, 2, -2)[: 3 if count <= _STOCK else 5]:
            at = way * complex(row * 2.05, across * 2.15) + complex(rng.gauss(0, 0.05), rng.gauss(0, 0.05))
            if min(abs(at - other) for other in board) > _CLEARANCE and all(abs(at - other) > 2 for other in taken):
                taken.append(at)
                spots.append(Laid("face-down", at.real, at.imag, rng.uniform(0, math.tau)))
            if len(spots) == count:
                return spots
    return spots


def _on(spot: Laid, tile: Laid) -> Laid:
    return replace(tile, x=spot.x, y=spot.y, angle=spot.angle, cell=None, height=1)


def with_stock(rng: Random, script: Script) -> Script:
    """One Big Honeycomb with three tiles face up before each player, who draws from a face-down stock after laying."""
    seats, taken = seats_round(rng, script.truth["players"]), list[complex]()
    racks = [_spots(rng, script, seat, _HELD, taken) for seat in seats]
    stock = _spots(rng, script, rng.choice([0, math.pi]) + rng.uniform(-0.4, 0.4), _STOCK, taken)
    faces = list(script.visits[-1].tiles.values())
    spare: Tiles = {("stock", at): spot for at, spot in enumerate(stock)}
    spare |= {
        (player, at, 0): _on(spot, rng.choice(faces))
        for player, rack in enumerate(racks)
        for at, spot in enumerate(rack)
    }
    first, visits, before = script.first | spare, list[Visit](), script.first
    for number, visit in enumerate(script.visits, 1):
        if rng.random() < _IDLE and not (visits and visits[-1].hurried):
            visits.append(Visit(rng.randrange(len(seats)), before | spare, rng.choice(list(before.values()))))
        draws, before = bool(visit.moves) and not visit.hurried, visit.tiles
        if draws:
            spot = racks[visit.player][at := rng.randrange(_HELD)]
            spare = {key: tile for key, tile in spare.items() if (tile.x, tile.y) != (spot.x, spot.y)}
        visits.append(replace(visit, tiles=visit.tiles | spare))
        if draws:
            spare = spare | {(visit.player, at, number): _on(spot, rng.choice(faces))}
            visits.append(Visit(visit.player, visit.tiles | spare, rng.choice(stock), hurried=rng.random() < 0.5))
    return replace(script, first=first, visits=visits, seats=seats)


def with_reserves(rng: Random, script: Script) -> Script:
    """Hive with each player's pieces before them, at the left and the right of the picture."""
    seats, taken = rng.choice([[0, math.pi], [math.pi, 0]]), list[complex]()
    played = {key: tile for visit in script.visits for key, tile in visit.tiles.items()}
    reserves: Tiles = {}
    for seat, side in zip(seats, "wb", strict=True):
        own = {key: tile for key, tile in played.items() if str(key)[0] == side}
        plastic = str(next(iter(own.values())).piece)[0]
        unplayed = [piece for piece in PIECES if piece[0] == plastic and piece[1] not in "MLP"]
        for tile in own.values():
            if tile.piece in unplayed:
                unplayed.remove(tile.piece)
        own |= {(side, at): Laid("hive", piece=piece) for at, piece in enumerate(unplayed)}
        spots = _spots(rng, script, seat, len(own), taken)
        reserves |= {key: _on(spot, own[key]) for key, spot in zip(rng.sample(list(own), len(own)), spots, strict=True)}
    first = before = reserves | script.first
    visits = list[Visit]()
    for visit in script.visits:
        after = reserves | visit.tiles
        mover = next((key for key, tile in after.items() if tile is visit.at), None)
        if mover and rng.random() < _IDLE and not (visits and visits[-1].hurried):
            rest = {key: tile for key, tile in before.items() if key != mover}
            visits.append(Visit(visit.player, rest, before[mover]))
        visits.append(replace(visit, tiles=(before := after)))
    return replace(script, first=first, visits=visits, seats=seats)
