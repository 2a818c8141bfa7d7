"""The circles round one bee, found in profiles along rays from its centre."""

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.printed.grid import Grid
from hivesight_vision.radioactive_bees.faces import APOTHEMS, OFFSETS, RADII, contrast

# Lengths are in pitches.
_SHIFTS = OFFSETS[::2, ::2][RADII[::2, ::2] < 0.2]  # a stack's top is seen beside its cell
DISTANCES = np.arange(0.03, 0.54, 0.006)
_SECTORS, _PER_SECTOR = 12, 4  # every second sector points at a corner
_ANGLES = (np.arange(_SECTORS * _PER_SECTOR) - (_PER_SECTOR - 1) / 2) * 2 * np.pi / (_SECTORS * _PER_SECTOR)
RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])[:, None] * DISTANCES[:, None]
NEAR_SIDES = 0.39  # beyond this a tile's outline may begin, except towards the corners
SMALLEST_BEE = 0.13
_FIRST_GAP, _WIDEST_STEP = 0.22, 0.125  # from the bee to its first ring, and from ring to ring
# Brightness, then colour at less weight, since a camera keeps less of its detail.
_TO_SIGNAL = np.array([[0.3, 0.59, 0.11], [0.25, -0.21, -0.04], [-0.08, -0.17, 0.25]], np.float32)
RING, _MAYBE_RING = 0.045, 0.025  # how far a ring stands out from the gaps beside it

Crest = tuple[int, float]  # its index in `DISTANCES`, and how far it stands out


def find_centre(face: Array) -> Array:
    """The point that most edges face, which for a bee with rings round it is their centre."""
    x, y = (cv2.Sobel(face, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = ((a * b) @ np.ones(3, np.float32) for a, b in ((x, x), (y, y), (x, y)))
    energy = np.sqrt(xx + yy) * (APOTHEMS < 0.47)
    strong = np.argpartition(-energy, 1400, axis=None)[:1400:2]
    angles = np.arctan2(2 * xy.flat[strong], (xx - yy).flat[strong]) / 2
    along, at = np.column_stack([-np.sin(angles), np.cos(angles)]), OFFSETS.reshape(-1, 2)[strong]
    weights, levels = np.sqrt(energy.flat[strong]), (along * at).sum(1)
    outside = ((at**2).sum(1) - 2 * _SHIFTS @ at.T + (_SHIFTS**2).sum(1)[:, None]) > SMALLEST_BEE**2
    centre = _SHIFTS[((outside / (1 + ((_SHIFTS @ along.T - levels) / 0.025) ** 2)) @ weights).argmax()]
    for _ in range(3):
        weighted = along.T * (weights / (1 + ((along @ centre - levels) / 0.025) ** 2) ** 2)
        centre = np.linalg.solve(weighted @ along + np.eye(2), weighted @ levels + centre)
    return centre


def sample_sectors(grid: Grid, centres: Array, grounds: Array) -> tuple[Array, Array]:
    """(n, sectors, radii): the signed difference from the ground in three channels, and the plain contrast with it."""
    rgb = grid.sample(centres, RAYS[None]).astype(np.float32)
    grounds, shape = grounds[:, None, None], (len(centres), _SECTORS, _PER_SECTOR, len(DISTANCES))
    signed = (rgb - grounds) @ _TO_SIGNAL.T / (grounds.max(3, keepdims=True) + 50)
    return signed.reshape(*shape, 3).mean(2), contrast(rgb, grounds).reshape(shape).mean(2)


def median_profile(sectors: Array) -> Array:
    """The median all round, of (sectors, radii, ...)."""
    blend = ((DISTANCES - NEAR_SIDES) / 0.04 + 1).clip(0, 1).reshape(-1, *[1] * (sectors.ndim - 2))
    return np.median(sectors, axis=0) * (1 - blend) + np.median(sectors[1::2], axis=0) * blend


def find_crests(signal: Array, wanted: Array) -> list[Crest]:
    """Each local top, and how far it stands above the higher of the dips within a ring's width on either side."""
    found = []
    for top in np.flatnonzero((signal[1:-1] > signal[:-2]) & (signal[1:-1] >= signal[2:]) & wanted[1:-1]) + 1:
        dips = []
        for slope in (signal[top::-1][:12], signal[top:][:12]):
            dips.append(slope[np.maximum.accumulate(slope) <= signal[top]].min())
        found.append((int(top), float(signal[top] - max(*dips, 0))))
    return found


def _all_round(sectors: Array, top: int) -> bool:
    sectors = sectors[1::2] if DISTANCES[top] > NEAR_SIDES else sectors
    crest = sectors[:, top - 2 : top + 3].max(1)
    falls = crest - sectors[:, top + 1 : top + 10].min(1)
    return bool(np.mean((crest > 0.35 * np.median(crest)) & (falls > 0.25 * np.median(falls))) > 0.8)


def find_circles(signed: Array, inner: float, outer: float) -> list[Crest]:
    """Between two radii, innermost first."""
    profile, wanted = median_profile(signed), (inner + 0.006 < DISTANCES) & (outer > DISTANCES)
    lengths = np.linalg.norm(profile, axis=1)
    tops = [
        top
        for top, height in find_crests(lengths, wanted & (inner + _FIRST_GAP > DISTANCES))
        if height > _MAYBE_RING / 2
    ]
    tops = [top for top in tops if _all_round(signed @ profile[top], top)]
    if not tops:
        return []

    def of_colour(direction: Array) -> list[Crest]:
        signal = profile @ direction
        least = np.where(
            inner + 0.04 < DISTANCES, _MAYBE_RING, np.maximum(0.035, 0.3 * signal)
        )  # not the bee's own slope
        crests = [(top, height) for top, height in find_crests(signal, wanted) if height > least[top]]
        return [(top, height) for top, height in crests if _all_round(signed @ direction, top)]

    options = [(of_colour(profile[top] / lengths[top]), top) for top in sorted(tops, key=lambda top: -lengths[top])[:3]]
    found, strongest = max(options, key=lambda option: sum(height for _, height in option[0]))
    if len(found) > 1 and DISTANCES[found[-1][0]] < 0.43:  # they may be the dark edges of pale rings
        cores = of_colour(np.array([-np.sign(profile[strongest, 0]), 0, 0]))
        least = (0.3 if found[1][0] - found[0][0] < 8 else 0.38) * lengths[strongest]  # a sharpened gap is pale too
        cores = [(top, height) for top, height in cores if height > least and found[0][0] - 7 < top < found[-1][0] + 7]
        found = cores if len(found) / 2 <= len(cores) < len(found) else _paired(found, profile)
    return _chained(found, inner)


def _paired(crests: list[Crest], profile: Array) -> list[Crest]:
    """Two circles are the edges of one ring if they all but touch, or what lies between has a colour of its own."""
    kept, tint = list[Crest](), np.linalg.norm(profile[:, 1:], axis=1)
    for top, height in crests:
        middle = (kept[-1][0] + top) // 2 if kept and top - kept[-1][0] < 8 else None
        if middle and (top - kept[-1][0] < 5 or tint[middle] > max(0.03, 1.1 * tint[[kept[-1][0], top]].mean())):
            kept[-1] = middle, max(height, kept[-1][1], float(np.linalg.norm(profile[top])) / 2)
        else:
            kept.append((top, height))
    return kept


def _chained(crests: list[Crest], inner: float) -> list[Crest]:
    """Rings follow one another outwards. What comes after a long gap, or is far and faint, is the tile's own."""
    reach = inner + _FIRST_GAP
    for count, (top, height) in enumerate(crests):
        faint = height < (0.5 * crests[0][1] if count else 2.5 * RING)
        if DISTANCES[top] > reach or (DISTANCES[top] > NEAR_SIDES and faint):
            return crests[:count]
        step = DISTANCES[top] - DISTANCES[crests[count - 1][0]] if count else _WIDEST_STEP
        reach = DISTANCES[top] + min(max(1.5 * step, 0.07), _WIDEST_STEP)
    return crests
