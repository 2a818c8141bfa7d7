"""Small builders for combs and typed readings."""

from hivesight_rules import hexgrid
from hivesight_rules.honeycombs.comb import Power, Symbol, Tile

RING = [(0, 0), *hexgrid.DIRECTIONS]


def tile(base="jar", power=None, **sides):
    """All sides `base`, but for those named `s0` to `s5`."""
    return Tile(tuple(Symbol(sides.get(f"s{side}", base)) for side in range(6)), power and Power(power))


def comb(cells, changes=None):
    return dict.fromkeys(cells, tile()) | (changes or {})


def spiral(count):
    """Cells in rings, each ring starting beside a corner so that every tile touches as many as it can."""
    cells = [(0, 0)]
    for radius in range(1, int(count**0.5) + 1):
        cell = (radius, -radius)
        for side in (1, 2, 3, 4, 5, 0):
            for _ in range(radius):
                cells.append(cell := hexgrid.neighbour(cell, side))
    return cells[:count]


def typed(*combs, **fields):
    boards = [
        {"tiles": [{"cell": list(cell), "edges": list(t.edges), "power": t.power} for cell, t in each.items()]}
        for each in combs
    ]
    return {"game": "honeycombs", "boards": boards, **fields}
