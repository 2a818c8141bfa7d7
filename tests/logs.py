"""A camera's logs, written out with no picture."""

BOTTOM, LEFT, TOP = 90, 180, -90
RING = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]


def label(tile, symbol="jar", power=None):
    return {"kind": "labels", "tiles": [{"tile": tile, "edges": [symbol] * 6, "power": power, "doubt": None}]}


def lay(tile, cell, bearing, **looks):
    return [label(tile, **looks), {"kind": "lay", "tile": tile, "cell": cell, "bearing": bearing, "time": tile}]


def ring(count):
    lays = (lay(tile, cell, BOTTOM if tile % 2 else TOP) for tile, cell in enumerate(RING[:count], 1))
    return [{"kind": "start", "tiles": [{"tile": 0, "cell": (0, 0)}]}, label(0), *(e for each in lays for e in each)]


def hive_log(*plays):
    """Each play is a piece's number, its kind and where it ends."""
    labels = [{"tile": tile, "piece": kind, "doubt": None} for tile, kind, _ in plays]
    moves = [{"kind": "play", "tile": tile, "cell": cell, "time": 0} for tile, _, cell in plays]
    return [{"kind": "start", "tiles": []}, {"kind": "labels", "tiles": labels}, *moves]


OPENING = (0, "wQ", (0, 0)), (1, "bQ", (1, 0)), (2, "wB", (-1, 0)), (3, "bA", (2, 0))
