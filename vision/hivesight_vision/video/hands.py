"""Arms in a small picture: what differs from the table and reaches in from the edge, and where it comes from."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from hivesight_rules.match.tiles import Arrival
from hivesight_vision.arrays import Array
from hivesight_vision.video.thumbnail import square

_TILE_AREA = 2.6  # in square radii
_LEAST_ARM = 2.2  # tile areas: a tile laid at the edge, with its shadow, is smaller
LARGEST_ARM = 0.35  # share of the picture: more is a change of light or of camera, and has no seat
_WIDEST_GAP = 2  # tile radii: between the outlines of an arm that has the colour of the table
_THINNEST = 0.6  # tile radii: the edge of a hard shadow is thinner than any arm
_WIDEST_WRIST = 8  # tile radii, with its shadow
_HAND = 3.5  # tile radii from the fingertips back to the palm
_BODY = 2  # tile radii by which a player's body may show at the edge
_HEAD = 1.7  # times as thick as this table's usual arm, which an onlooker's shadow thickens by less
_PALM = 1.7  # tile radii from its middle to its side, at least. A player who stirs at the edge shows less
_DWELL = 10  # frames
_SAME_ARM = math.radians(35)
PAUSE = 0.8  # seconds with no hand, which is longer than one is lost from sight in mid-move
_OUTLINED = 0.35  # changed edges for each pixel of its outline, below which it is a patch of light
_EARLY, _LONGEST_VISIT = 0.4, 6  # seconds before and after a place is covered
_FAINTEST_VISIT = 0.03  # one glimpse of a hand, nine radii away
_GLIMPSE = 0.25  # and one where it would lay a tile. Less may be a hand that only passed, or a change of light
_CLEAR_VISITOR = 0.75  # share of the evidence that one arm must have


class Reach(NamedTuple):
    """An arm at one moment. Points are x + iy, in the pixels of the frame."""

    time: float
    way: complex  # of unit length, towards its owner
    hand: complex
    girth: float = 0  # the radius of the largest disc within it


class Blob(NamedTuple):
    """Something that differs from the table, in a thumbnail's pixels."""

    mask: Array
    outline: Array  # (n, 2)
    area: float

    @property
    def girth(self) -> float:
        halved = cv2.copyMakeBorder(self.mask[::2, ::2], 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        return 2 * float(cv2.distanceTransform(halved, cv2.DIST_L2, 3).max())


def find_blobs(things: Array, radius: float) -> list[Blob]:
    """The patches of a mask that are as large as a tile, with their gaps closed."""
    pad = len(gap := square(_WIDEST_GAP * radius))  # so that nothing grows towards the picture's edge
    solid = cv2.copyMakeBorder(cv2.medianBlur(things, 3), pad, pad, pad, pad, cv2.BORDER_CONSTANT)
    solid = cv2.morphologyEx(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, gap), cv2.MORPH_OPEN, square(_THINNEST * radius))
    solid = solid[pad:-pad, pad:-pad]
    return [
        Blob(cv2.drawContours(np.zeros_like(things), [contour], 0, 255, cv2.FILLED), contour[:, 0], area)
        for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        if (area := cv2.contourArea(contour)) > _TILE_AREA / 2 * radius**2
    ]


def reaches_in(blob: Blob, radius: float) -> bool:
    """Whether it comes in from the picture's edge, and is as large as a hand."""
    at_edge = blob.outline.min() == 0 or (blob.outline.max(0) + 1 == blob.mask.shape[::-1]).any()
    return bool(at_edge) and _LEAST_ARM * _TILE_AREA * radius**2 < blob.area < LARGEST_ARM * blob.mask.size


def as_arm(blob: Blob, edges: Array, radius: float) -> tuple[complex, complex] | None:
    """The way to its owner and its hand, if the blob reaches in from the picture's edge and has `edges` of its own."""
    (x, y), (height, width) = blob.outline.T, edges.shape
    points, away = x + 1j * y, np.array([x, y, width - 1 - x, height - 1 - y])
    if not reaches_in(blob, radius):
        return None
    if np.count_nonzero(blob.mask & edges) < _OUTLINED * np.count_nonzero(away.min(0)):
        return None
    # An arm that lies along one edge comes in by another: the one that it reaches furthest from.
    at_edge = away[(away.max(1) * (away.min(1) == 0)).argmax()] == 0
    entry = points[at_edge].mean()
    if np.abs(points[at_edge] - entry).max() > _WIDEST_WRIST * radius / 2:  # it slants along that edge
        deepest = points[np.abs(points - points[at_edge, None][::4]).min(0).argmax()]
        entry = points[at_edge][np.abs(points[at_edge] - deepest).argmax()]
    depth = np.abs(points - entry)
    inland = away.min(0)
    # A far end that is too thin for a hand is its owner's body, which runs along the edge.
    if inland[depth > depth.max() - _HAND * radius].max() < _BODY * radius < inland.max() / 2:
        contacts = points[inland == 0]
        entry = contacts[np.abs(contacts - points[inland.argmax()]).argmin()]
        depth = np.abs(points - entry) * (inland > _BODY * radius)
    hand = points[depth > max(depth.max() - _HAND * radius, 0)].mean()
    # A short arm shows its direction badly, and then the side that it enters by says more.
    way = (entry - hand) / radius + 4 * complex(2 * entry.real / width - 1, 2 * entry.imag / height - 1)
    return way / max(abs(way), 1e-6), hand


def lingerings(reaches: Sequence[Reach], radius: float) -> list[Array]:
    """For each arm that came, in turn: the points at which its hand hardly moved."""
    arms = list[list[Reach]]()
    for reach in reaches:
        lately = (arm for arm in arms if reach.time - arm[-1].time <= PAUSE)
        if own := next((arm for arm in lately if abs(cmath.phase(reach.way / arm[-1].way)) < _SAME_ARM), None):
            own.append(reach)
        else:
            arms.append([reach])
    stays = ([now for last, now in pairwise(arm) if abs(now.hand - last.hand) < radius] for arm in arms)
    return [np.array([each.hand for each in stay]) for stay in sorted(filter(None, stays), key=lambda s: s[0].time)]


def visitor(reaches: Sequence[Reach], place: complex, radius: float, since: float | None, after: float) -> Arrival:
    """The arm that lingered at a place, unless that is in doubt.

    From the time `since`, what lay there before has not shown. Where that is unknown, any arm from `after` on counts.
    """
    start, end = (after, math.inf) if since is None else (since - _EARLY, since + _LONGEST_VISIT)
    if not (then := [reach for reach in reaches if start < reach.time < end]):
        return Arrival(since)
    times, ways, hands, girths = map(np.array, zip(*then, strict=True))
    weights = np.exp(-np.abs(hands - place) / (2.5 * radius))
    if since is not None:
        weights *= np.where(times < since, 0.3, np.exp(-(times - since).clip(0) / 1.5))
    # What stays in one place for long is a ghost of the table, or a hand at rest.
    weights /= np.maximum((np.abs(hands[:, None] - hands) < radius / 4).sum(1) / _DWELL, 1) ** 2
    usual = sorted(each.girth for each in reaches if each.girth > _PALM * radius) or [math.inf]
    heads = girths > _HEAD * usual[len(usual) // 4]  # a head stays longer than a hand, and may be most of them
    hidden, weights = weights @ heads, weights * ~heads
    alike = np.abs(np.angle(ways[:, None] * ways.conj())) < _SAME_ARM
    own = weights * alike[(alike @ weights**2).argmax()]
    if own.sum() < _FAINTEST_VISIT or own @ own < _CLEAR_VISITOR * weights @ weights:
        return Arrival(since)
    bearing = round(math.degrees(cmath.phase(own @ ways)))
    return Arrival(float(times[own.argmax()]), bearing, bool(own.sum() < _GLIMPSE + hidden) or None)
