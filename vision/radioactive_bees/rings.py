"""Counts the rings on each bee: circles round it or, where no bee has any of those, small ones beside it."""

from dataclasses import dataclass

import cv2
import numpy as np

from hivesight.vision.arrays import Array
from hivesight.vision.grid import Grid
from hivesight.vision.radioactive_bees import beads
from hivesight.vision.radioactive_bees.faces import APOTHEMS, OFFSETS, RADII, Faces, contrast

# Lengths are in pitches.
_SHIFTS = OFFSETS[::2, ::2][RADII[::2, ::2] < 0.2]  # a stack's top is seen beside its cell
_RADII = np.arange(0.03, 0.54, 0.006)
_SECTORS, _RAYS = 12, 4  # every second sector points at a corner
_ANGLES = (np.arange(_SECTORS * _RAYS) - (_RAYS - 1) / 2) * 2 * np.pi / (_SECTORS * _RAYS)
_POLAR = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])[:, None] * _RADII[:, None]
_NEAR_SIDES = 0.39  # beyond this a tile's outline may begin, except towards the corners
_SMALLEST = 0.13
_FIRST_GAP, _WIDEST_STEP = 0.22, 0.125  # from the bee to its first ring, and from ring to ring
# Brightness, then colour at less weight, since a camera keeps less of its detail.
_TO_SIGNAL = np.array([[0.3, 0.59, 0.11], [0.25, -0.21, -0.04], [-0.08, -0.17, 0.25]], np.float32)
_RING, _MAYBE_RING = 0.045, 0.025  # how far a ring stands out from the gaps beside it


@dataclass(frozen=True)
class Rings:
    counts: Array
    clear: Array
    colour: Array | None = None  # of rings round a bee


def _centre(face: Array) -> Array:
    """The point that most edges face, which for a bee with rings round it is their centre."""
    x, y = (cv2.Sobel(face, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, yy, xy = ((a * b) @ np.ones(3, np.float32) for a, b in ((x, x), (y, y), (x, y)))
    energy = np.sqrt(xx + yy) * (APOTHEMS < 0.47)
    strong = np.argpartition(-energy, 1400, axis=None)[:1400:2]
    angles = np.arctan2(2 * xy.flat[strong], (xx - yy).flat[strong]) / 2
    along, at = np.column_stack([-np.sin(angles), np.cos(angles)]), OFFSETS.reshape(-1, 2)[strong]
    weights, levels = np.sqrt(energy.flat[strong]), (along * at).sum(1)
    outside = ((at**2).sum(1) - 2 * _SHIFTS @ at.T + (_SHIFTS**2).sum(1)[:, None]) > _SMALLEST**2
    centre = _SHIFTS[((outside / (1 + ((_SHIFTS @ along.T - levels) / 0.025) ** 2)) @ weights).argmax()]
    for _ in range(3):
        weighted = along.T * (weights / (1 + ((along @ centre - levels) / 0.025) ** 2) ** 2)
        centre = np.linalg.solve(weighted @ along + np.eye(2), weighted @ levels + centre)
    return centre


def _sectors(grid: Grid, cells: Array, shifts: Array, grounds: Array) -> tuple[Array, Array]:
    """(n, sectors, radii): the signed difference from the ground in three channels, and the plain contrast with it."""
    rgb = grid.sample(grid.centres[cells] + shifts, _POLAR[None]).astype(np.float32)
    grounds, shape = grounds[cells, None, None], (len(cells), _SECTORS, _RAYS, len(_RADII))
    signed = (rgb - grounds) @ _TO_SIGNAL.T / (grounds.max(3, keepdims=True) + 50)
    return signed.reshape(*shape, 3).mean(2), contrast(rgb, grounds).reshape(shape).mean(2)


def _profile(sectors: Array) -> Array:
    """The median all round, of (sectors, radii, ...)."""
    blend = ((_RADII - _NEAR_SIDES) / 0.04 + 1).clip(0, 1).reshape(-1, *[1] * (sectors.ndim - 2))
    return np.median(sectors, axis=0) * (1 - blend) + np.median(sectors[1::2], axis=0) * blend


def _crests(signal: Array, wanted: Array) -> list[tuple[int, float]]:
    """Each local top, and how far it stands above the higher of the dips within a ring's width on either side."""
    found = []
    for top in np.flatnonzero((signal[1:-1] > signal[:-2]) & (signal[1:-1] >= signal[2:]) & wanted[1:-1]) + 1:
        dips = []
        for slope in (signal[top::-1][:12], signal[top:][:12]):
            dips.append(slope[np.maximum.accumulate(slope) <= signal[top]].min())
        found.append((int(top), float(signal[top] - max(*dips, 0))))
    return found


def _all_round(sectors: Array, top: int) -> bool:
    sectors = sectors[1::2] if _RADII[top] > _NEAR_SIDES else sectors
    crest = sectors[:, top - 2 : top + 3].max(1)
    falls = crest - sectors[:, top + 1 : top + 10].min(1)
    return bool(np.mean((crest > 0.35 * np.median(crest)) & (falls > 0.25 * np.median(falls))) > 0.8)


def _circles(signed: Array, inner: float, outer: float) -> list[tuple[int, float]]:
    profile, wanted = _profile(signed), (inner + 0.006 < _RADII) & (outer > _RADII)
    lengths = np.linalg.norm(profile, axis=1)
    tops = [top for top, height in _crests(lengths, wanted & (inner + _FIRST_GAP > _RADII)) if height > _MAYBE_RING / 2]
    tops = [top for top in tops if _all_round(signed @ profile[top], top)]
    if not tops:
        return []

    def of_colour(direction: Array) -> list[tuple[int, float]]:
        crests = _crests(profile @ direction, wanted)
        return [(top, height) for top, height in crests if height > _MAYBE_RING and _all_round(signed @ direction, top)]

    options = [(of_colour(profile[top] / lengths[top]), top) for top in sorted(tops, key=lambda top: -lengths[top])[:3]]
    found, strongest = max(options, key=lambda option: sum(height for _, height in option[0]))
    if len(found) > 1 and _RADII[found[-1][0]] < 0.43:  # they may be the dark edges of pale rings
        cores = of_colour(np.array([-np.sign(profile[strongest, 0]), 0, 0]))
        cores = [core for core in cores if core[1] > 0.3 * lengths[strongest]]
        found = cores if 0 < len(cores) < len(found) else _paired(found, profile)
    return _chained(found, inner)


def _paired(crests: list[tuple[int, float]], profile: Array) -> list[tuple[int, float]]:
    """Two circles are the edges of one ring if they all but touch, or what lies between has a colour of its own."""
    kept, tint = list[tuple[int, float]](), np.linalg.norm(profile[:, 1:], axis=1)
    for top, height in crests:
        middle = (kept[-1][0] + top) // 2 if kept and top - kept[-1][0] < 8 else None
        if middle and (top - kept[-1][0] < 5 or tint[middle] > max(0.03, 1.1 * tint[[kept[-1][0], top]].mean())):
            kept[-1] = middle, max(height, kept[-1][1], float(np.linalg.norm(profile[top])) / 2)
        else:
            kept.append((top, height))
    return kept


def _chained(crests: list[tuple[int, float]], inner: float) -> list[tuple[int, float]]:
    """Rings follow one another outwards from the bee. What comes after a long gap, or is far and faint, is the tile's own."""
    reach = inner + _FIRST_GAP
    for count, (top, height) in enumerate(crests):
        faint = height < (0.5 * crests[0][1] if count else 2.5 * _RING)
        if _RADII[top] > reach or (_RADII[top] > _NEAR_SIDES and faint):
            return crests[:count]
        step = _RADII[top] - _RADII[crests[count - 1][0]] if count else _WIDEST_STEP
        reach = _RADII[top] + min(max(1.5 * step, 0.07), _WIDEST_STEP)
    return crests


def _bee_radius(contrasts: Array) -> tuple[float, bool]:
    """Where the drawing gives way to the ground in most directions, and whether any bee has no ring to confuse that."""
    ends, alone = [], []
    for profile in map(_profile, contrasts):
        low = (profile < 0.38 * np.maximum.accumulate(profile)) & (_RADII > 0.07)
        lasting = np.convolve(low, np.ones(5))[4:] == 5  # a round bee's dark rim makes a brief dip
        first, last = (int(each.argmax()) if each.any() else len(low) - 1 for each in (low, lasting))
        ends.append(min(_RADII[last], _RADII[first] + 0.04))
        if low[last : last + 18].all() and _RADII[last] < _NEAR_SIDES:
            alone.append(_RADII[last])
    if alone:
        return float(min(np.median(alone), min(alone) + 0.02, np.median(ends) + 0.06)), True
    return float(np.quantile(ends, 0.25)), False


def _outline_radius(grid: Grid, faces: Faces, plain: Array) -> float:
    """Where a tile's own outline begins, going by the cells that have no bee."""
    if not len(plain):
        return 0.48
    rise = np.median([_profile(each) for each in _sectors(grid, plain[:8], np.zeros(2), faces.grounds)[1]], axis=0)
    return min(float(_RADII[np.argmax(rise >= 0.8 * rise.max())]), 0.5) if rise.max() > 0.1 else 0.5


def count_rings(grid: Grid, faces: Faces, bees: Array, plain: Array) -> Rings:
    """`bees` are the cells that have one, and `plain` the rest."""
    shifts = np.array([_centre(face) for face in faces.rgb[bees]])
    signed, contrasts = _sectors(grid, bees, shifts, faces.grounds)
    on_tiles = np.argsort(contrast(faces.grounds[plain, None], faces.grounds[bees]).min(1))
    body, bare_seen = _bee_radius(contrasts)
    inner, outer = max(body, _SMALLEST), _outline_radius(grid, faces, plain[on_tiles])
    circles = [_circles(each, inner, outer) for each in signed]
    needed = [max(_RING, 0.25 * max((height for _, height in each), default=0)) for each in circles]
    rings = [[top for top, height in each if height > bar * 0.75] for each, bar in zip(circles, needed, strict=True)]
    clear = np.array(
        [all(not 0.55 * bar < height < bar for _, height in each) for each, bar in zip(circles, needed, strict=True)]
    )
    counts = np.array([len(each) for each in rings])
    hugging = max((_RADII[each[0]] for each in rings if each), default=0) < inner + 0.03 and counts.max() < 2
    if np.count_nonzero(counts) < 3 or hugging:  # too few to be sure of the style
        beside, sure = beads.count(contrast(faces.rgb[bees], faces.grounds[bees, None, None]), inner)
        plainly = not hugging and any(height > 3 * _RING for each in circles for _, height in each)
        if not counts.any() or (beside.sum() > counts.sum() and not plainly):
            return Rings(beside, clear & sure & (counts == 0))
        clear &= (beside == 0) | plainly
    # Every bee's first ring has one size, and so on outwards.
    for order in range(counts.max()):
        usual = np.median([each[order] for each in rings if len(each) > order])
        clear &= [len(each) <= order or abs(each[order] - usual) <= 4 for each in rings]
    first = np.median([_RADII[each[0]] for each in rings if each])
    for row, each in enumerate(rings):
        start = _RADII[each[-1]] + 0.045 if each else max(first, inner + 0.08)
        beyond = (start < _RADII) & (min(start + 0.05, outer - 0.1) > _RADII)
        clear[row] &= _profile(contrasts[row])[beyond].max(initial=0) < 0.2
    if counts.min() > 0 and (len(counts) > 6 or (first < inner + 0.06 and not bare_seen)):  # the drawing may have a circle of its own
        clear[counts.argmin()] = False
    row = min(np.flatnonzero(counts).tolist(), key=lambda row: counts[row] + 9 * (not clear[row]))
    on_ring = grid.sample(grid.centres[bees[row]] + shifts[row], _POLAR[None, :, rings[row][0]])[0]
    return Rings(counts, clear, np.median(on_ring, axis=0).astype(np.float32))
