"""What a user has vouched for in a photo, label by label. Nothing else may teach their set."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from hivesight_rules.reading import Point, Reading, Tile

UNSAID = "?"
_MASKS = {"power": UNSAID, "piece": f"w{UNSAID}"}  # a set learns a piece's insect, and not its colour


class Claim(NamedTuple):
    """That a place shows a label. It lapses while a later correction says otherwise."""

    tile: Point | None  # its centre
    field: str
    corner: Point | None  # that ends the side: a side's number changes when its tile is joined on, and this does not
    label: str | None


def claims_on(tile: Tile) -> Iterator[Claim]:
    """Every label of a tile that a set can learn. Its sides come first, in their order."""
    for corner, symbol in zip(tile.corners or (), getattr(tile, "edges", None) or (), strict=False):
        yield Claim(tile.center, "edges", corner, symbol)
    yield from (Claim(tile.center, name, None, getattr(tile, name)) for name in _MASKS if hasattr(tile, name))


def all_claims(tiles: Iterable[Tile]) -> frozenset[Claim]:
    return frozenset(claim for tile in tiles for claim in claims_on(tile))


def _masked(tile: Tile, claims: frozenset[Claim]) -> Tile:
    own = list(claims_on(tile))
    labels: dict[str, Any] = {each.field: _MASKS[each.field] for each in own if not each.corner and each not in claims}
    if sides := [each.label if each in claims else UNSAID for each in own if each.corner]:
        labels["edges"] = tuple(sides)
    return replace(tile, **labels)


def vouched_for(reading: Reading, claims: frozenset[Claim]) -> Reading:
    """Only the tiles that the claims are about, with `UNSAID` for each of their other labels."""
    tiles = tuple(_masked(tile, claims) for tile in reading.tiles if not claims.isdisjoint(claims_on(tile)))
    return replace(reading, boards=(), loose=tiles)
