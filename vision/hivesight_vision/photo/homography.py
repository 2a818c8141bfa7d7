"""How one plane looks from another, as a 3x3 matrix."""

import numpy as np

from hivesight_vision.arrays import Array

_REFINEMENTS = 3  # the linear fit starts so near that more change nothing


def _normalising(points: Array) -> Array:
    centre, spread = points.mean(0), max(points.std(0).mean(), 1e-9)
    return np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, spread]]) / spread


def project(matrix: Array, points: Array) -> Array:
    """Of (..., 2) points."""
    lifted = points @ matrix[:, :2].T + matrix[:, 2]
    return lifted[..., :2] / lifted[..., 2:]


def _slopes(sources: Array, targets: Array) -> Array:
    """(n, 2, 8): how each point's equations change with the matrix, whose last entry is 1."""
    rows = np.zeros((len(sources), 2, 8))
    rows[:, 0, :2] = rows[:, 1, 3:5] = sources
    rows[:, 0, 2] = rows[:, 1, 5] = 1
    rows[:, :, 6:] = -targets[:, :, None] * sources[:, None]
    return rows


def fit(sources: Array, targets: Array) -> Array | None:
    """The one that misses the (n, 2) targets by the least squares, or None where the points do not fix one."""
    into, out_of = _normalising(sources), _normalising(targets)
    sources, targets = project(into, sources), project(out_of, targets)
    entries, _, rank, _ = np.linalg.lstsq(_slopes(sources, targets).reshape(-1, 8), targets.ravel())
    if rank < 8:
        return None
    for _ in range(_REFINEMENTS):
        reached = project(np.append(entries, 1).reshape(3, 3), sources)
        slopes = _slopes(sources, reached) / (sources @ entries[6:] + 1)[:, None, None]
        entries += np.linalg.lstsq(slopes.reshape(-1, 8), (targets - reached).ravel())[0]
    return np.linalg.inv(out_of) @ np.append(entries, 1).reshape(3, 3) @ into
