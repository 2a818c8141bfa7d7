"""The circles round one bee, found in profiles along rays from its centre."""

import cv2
import numpy as np
from scipy.signal import find_peaks
from skimage.color import rgb2ypbpr

from hivesight_vision.arrays import Array
from hivesight_vision.printed.grid import Grid
from hivesight_vision.radioactive_bees.faces import APOTHEMS, OFFSETS, RADII, contrast

# Lengths are in pitches.
_MOST_SHIFT = 0.2  # a stack's top is seen beside its cell
_SHIFTS = OFFSETS[::2, ::2][RADII[::2, ::2] < _MOST_SHIFT]
_STEP = 0.006
DISTANCES = np.arange(0.03, 0.54, _STEP)
_SECTORS, _PER_SECTOR = 12, 4  # every second sector points at a corner
_ANGLES = (np.arange(_SECTORS * _PER_SECTOR) - (_PER_SECTOR - 1) / 2) * 2 * np.pi / (_SECTORS * _PER_SECTOR)
_RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])[:, None] * DISTANCES[:, None]
NEAR_SIDES = 0.39  # beyond this a tile's outline may begin, except towards the corners
SMALLEST_BEE = 0.13
_FIRST_GAP, _WIDEST_STEP = 0.22, 0.125  # from the bee to its first ring, and from ring to ring
# Brightness, then colour at less weight, since a camera keeps less of its detail.
_TO_SIGNAL = (rgb2ypbpr(np.eye(3)) * (1, 0.5, 0.5)).T.astype(np.float32)
_BLACK = 50  # levels added before dividing by a ground, so that noise on a dark tile is no ring
RING, _MAYBE_RING = 0.045, 0.025  # how far a ring stands out from the gaps beside it
_WITHIN_OUTLINE = 0.47
_EDGE_PIXELS = 1400  # of a face: about as many as a bee and its rings have
_FACING = 0.025  # an edge faces a point if its normal passes so near
_REFINEMENTS = 3
_BLEND = 0.04  # over which a profile comes to go by the corners alone
# A circle goes all round if in most sectors it has these shares of its usual height, and of its usual fall outwards.
_MOST_SECTORS, _LEAST_HEIGHT, _LEAST_FALL = 0.8, 0.35, 0.25
# So near the bee, a crest may be a bump on the bee's own slope, unless it has this height and this share of the slope.
_ON_THE_SLOPE, _ABOVE_THE_SLOPE, _SHARE_OF_SLOPE = 0.04, 0.035, 0.3
_COLOURS_TRIED = 3
_EDGED_WITHIN = 0.43  # further out, a dark circle is the tile's outline and no ring's edge
# The share of its edges' strength that a ring's pale core has. Between wide circles, a sharpened gap is pale too.
_NARROW_CORE, _WIDE_CORE = 0.3, 0.38
_TINTED, _MORE_TINTED = 0.03, 1.1  # a core's own colour, and that as a multiple of its edges'
_FAINT_SHARE, _FAINT_FIRST = 0.5, 2.5 * RING  # of the first ring; and for the first ring itself
_UNEVEN, _LEAST_STEP = 1.5, 0.07  # the next ring lies within this multiple of the last step, or this far
# In steps of `DISTANCES`.
_DIP_WITHIN, _FALL_WITHIN, _ROUNDNESS = 11, 9, 2
_TOUCHING, _RING_WIDTH = 5, 8  # between the two edges of one ring: surely, and at most

Crest = tuple[int, float]  # its index in `DISTANCES`, and how far it stands out


def find_centre(face: Array) -> Array:
    """The point that most edges face, which for a bee with rings round it is their centre."""
    x, y = (cv2.Sobel(face, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = ((a * b) @ np.ones(3, np.float32) for a, b in ((x, x), (y, y), (x, y)))
    energy = np.sqrt(xx + yy) * (APOTHEMS < _WITHIN_OUTLINE)
    strong = np.argpartition(-energy, _EDGE_PIXELS, axis=None)[:_EDGE_PIXELS:2]
    angles = np.arctan2(2 * xy.flat[strong], (xx - yy).flat[strong]) / 2
    along, at = np.column_stack([-np.sin(angles), np.cos(angles)]), OFFSETS.reshape(-1, 2)[strong]
    weights, levels = np.sqrt(energy.flat[strong]), (along * at).sum(1)
    outside = ((at**2).sum(1) - 2 * _SHIFTS @ at.T + (_SHIFTS**2).sum(1)[:, None]) > SMALLEST_BEE**2
    centre = _SHIFTS[((outside / (1 + ((_SHIFTS @ along.T - levels) / _FACING) ** 2)) @ weights).argmax()]
    for _ in range(_REFINEMENTS):
        weighted = along.T * (weights / (1 + ((along @ centre - levels) / _FACING) ** 2) ** 2)
        centre = np.linalg.solve(weighted @ along + np.eye(2), weighted @ levels + centre)
    return centre


def sample_sectors(grid: Grid, centres: Array, grounds: Array) -> tuple[Array, Array]:
    """(n, sectors, radii): the signed difference from the ground in three channels, and the plain contrast with it."""
    rgb = grid.sample(centres, _RAYS[None]).astype(np.float32)
    grounds, shape = grounds[:, None, None], (len(centres), _SECTORS, _PER_SECTOR, len(DISTANCES))
    signed = (rgb - grounds) @ _TO_SIGNAL.T / (grounds.max(3, keepdims=True) + _BLACK)
    return signed.reshape(*shape, 3).mean(2), contrast(rgb, grounds).reshape(shape).mean(2)


def median_profile(sectors: Array) -> Array:
    """The median all round, of (sectors, radii, ...)."""
    blend = ((DISTANCES - NEAR_SIDES) / _BLEND + 1).clip(0, 1).reshape(-1, *[1] * (sectors.ndim - 2))
    return np.median(sectors, axis=0) * (1 - blend) + np.median(sectors[1::2], axis=0) * blend


def find_crests(signal: Array, wanted: Array) -> list[Crest]:
    """Each local top, and how far it stands above the higher of the dips within a ring's width on either side."""
    tops, found = find_peaks(signal, plateau_size=(1, _DIP_WITHIN), prominence=0, wlen=2 * _DIP_WITHIN + 1)
    heights = np.minimum(found["prominences"], signal[tops])
    return [(int(top), float(height)) for top, height in zip(tops, heights, strict=True) if wanted[top]]


def _all_round(sectors: Array, top: int) -> bool:
    sectors = sectors[1::2] if DISTANCES[top] > NEAR_SIDES else sectors
    crest = sectors[:, top - _ROUNDNESS : top + _ROUNDNESS + 1].max(1)
    falls = crest - sectors[:, top + 1 : top + 1 + _FALL_WITHIN].min(1)
    shows = (crest > _LEAST_HEIGHT * np.median(crest)) & (falls > _LEAST_FALL * np.median(falls))
    return bool(shows.mean() > _MOST_SECTORS)


def find_circles(signed: Array, inner: float, outer: float) -> list[Crest]:
    """Between two radii, innermost first."""
    profile, wanted = median_profile(signed), (inner + _STEP < DISTANCES) & (outer > DISTANCES)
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
        above_slope = np.maximum(_ABOVE_THE_SLOPE, _SHARE_OF_SLOPE * signal)
        least = np.where(inner + _ON_THE_SLOPE < DISTANCES, _MAYBE_RING, above_slope)
        crests = [(top, height) for top, height in find_crests(signal, wanted) if height > least[top]]
        return [(top, height) for top, height in crests if _all_round(signed @ direction, top)]

    tops = sorted(tops, key=lambda top: -lengths[top])[:_COLOURS_TRIED]
    options = [(of_colour(profile[top] / lengths[top]), top) for top in tops]
    found, strongest = max(options, key=lambda option: sum(height for _, height in option[0]))
    if len(found) > 1 and DISTANCES[found[-1][0]] < _EDGED_WITHIN:  # they may be the dark edges of pale rings
        cores = of_colour(np.array([1, 0, 0])) if profile[strongest, 0] < 0 else []
        least = (_NARROW_CORE if found[1][0] - found[0][0] < _RING_WIDTH else _WIDE_CORE) * lengths[strongest]
        start, end = found[0][0] - _RING_WIDTH + 1, found[-1][0] + _RING_WIDTH - 1
        cores = [(top, height) for top, height in cores if height > least and start < top < end]
        found = cores if len(found) / 2 <= len(cores) < len(found) else _paired(found, profile)
    return _chained(found, inner)


def _paired(crests: list[Crest], profile: Array) -> list[Crest]:
    """Two circles are the edges of one ring if they all but touch, or what lies between has a colour of its own."""
    kept, tint = list[Crest](), np.linalg.norm(profile[:, 1:], axis=1)
    for top, height in crests:
        last = kept[-1][0] if kept else -_RING_WIDTH
        middle = (last + top) // 2
        tinted = tint[middle] > max(_TINTED, _MORE_TINTED * tint[[last, top]].mean())
        if top - last < (_RING_WIDTH if tinted else _TOUCHING):
            kept[-1] = middle, max(height, kept[-1][1], float(np.linalg.norm(profile[top])) / 2)
        else:
            kept.append((top, height))
    return kept


def _chained(crests: list[Crest], inner: float) -> list[Crest]:
    """Rings follow one another outwards. What comes after a long gap, or is far and faint, is the tile's own."""
    reach = inner + _FIRST_GAP
    for count, (top, height) in enumerate(crests):
        faint = height < (_FAINT_SHARE * crests[0][1] if count else _FAINT_FIRST)
        if DISTANCES[top] > reach or (DISTANCES[top] > NEAR_SIDES and faint):
            return crests[:count]
        step = DISTANCES[top] - DISTANCES[crests[count - 1][0]] if count else _WIDEST_STEP
        reach = DISTANCES[top] + min(max(_UNEVEN * step, _LEAST_STEP), _WIDEST_STEP)
    return crests
