"""Finds the tiles in each look at one table. It remembers their size, and reads again only where there is a change."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from hivesight_rules.match.entries import Labels
from hivesight_vision.arrays import Array
from hivesight_vision.photo.crops import Pyramid, gain_for
from hivesight_vision.tiles.detections import HIVE, HONEYCOMBS, KINDS, Detections
from hivesight_vision.tiles.finding import find_again
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.scale import main_group, scout
from hivesight_vision.video.look import Look
from hivesight_vision.video.thumbnail import SQUARE, square
from hivesight_vision.video.tracker import Finding

# Lengths are in tile radii. A box is its top left and bottom right pixel.
_REACH = 4.5  # from the board's tiles to the middle of a new one's new neighbour
_OVERHANG = 0.6  # from a change to the middle of the tile that it belongs to
_CONTEXT = 1.7  # round a tile's middle, which the models need to see
_SAME_TILE = 0.6
_MOST_PARTS = 3  # with more changes than this, one survey of the board is cheaper
_QUICK_LOOKS = 5  # in a row, after which the whole board is checked
_OTHER_GAME = 3  # tiles that must say so


@dataclass(frozen=True)
class Surveyed:
    found: FoundTiles
    origins: Array  # for each of the tiles, its row in the survey before, or -1 if it was read from this look


def _moved(places: Detections, affine: Array) -> Detections:
    turn, shift = affine[:2, :2], affine[:2, 2]
    return replace(
        places, centres=places.centres @ turn.T + shift, shapes=turn @ places.shapes, drops=places.drops @ turn.T
    )


def _shifted(places: Detections, by: Array) -> Detections:
    return replace(places, centres=places.centres + by)


def _inside(places: Detections, box: Array) -> Array:
    return ((places.centres >= box[0]) & (places.centres <= box[1])).all(1)


def _grown(box: Array, by: float) -> Array:
    return box + np.array([[-by], [by]])


def _parts(found: FoundTiles) -> tuple[Detections, Detections, Detections]:
    return found.tiles, found.suspects, found.hidden


class Surveyor:
    def __init__(self, kind: int) -> None:
        self._kind = kind
        self.other_game: str | None = None  # the name of the game that the tiles seem to be from, if not this one
        self._anchors: Detections | None = None
        self._last: tuple[Look, FoundTiles] | None = None
        self._quick_looks = 0

    def survey(self, look: Look, board: Array | None = None) -> Surveyed | None:
        """None when no tile is in view. Given the (n, 2) pixels of a `board`, only its surroundings are searched."""
        pyramid = Pyramid(cv2.cvtColor(look.frame, cv2.COLOR_BGR2RGB), gain=gain_for(look.frame))
        if board is not None and len(board) and self._anchors:
            surveyed = self._around(look, pyramid, board, self._anchors)
        else:
            surveyed, self._quick_looks = self._everywhere(pyramid), 0
        self._last = (look, surveyed.found) if surveyed and not look.poor and not look.smeared else None
        return surveyed

    @property
    def thorough(self) -> bool:
        """Whether the last survey was."""
        return not self._quick_looks

    def checked(self, finding: Finding) -> Finding:
        """Something changed by the board. If a quick survey has found no move in that, a thorough one must agree."""
        fruitless = not finding.trouble and all(isinstance(entry, Labels) for entry in finding.entries)
        return replace(finding, unsure=True) if fruitless and not self.thorough else finding

    def doubt(self) -> None:
        """Take nothing over from the last survey."""
        self._last = None

    def forget(self) -> None:
        """The camera may have come nearer, so find the size anew."""
        self._anchors = self._last = None

    def _sizes(self, pyramid: Pyramid) -> Iterator[Detections]:
        if self._anchors:
            yield self._anchors
        if anchors := scout(pyramid, self._kind):
            yield anchors

    def _everywhere(self, pyramid: Pyramid) -> Surveyed | None:
        other = HIVE + HONEYCOMBS - self._kind
        for anchors in self._sizes(pyramid):
            found = find_again(pyramid, anchors, self._kind)
            own, foreign = (int(found.tiles.mostly(kind).sum()) for kind in (self._kind, other))
            self.other_game = KINDS[other] if foreign >= max(_OTHER_GAME, 3 * own) else None
            if not self.other_game and (surveyed := self._whole(found)):
                return surveyed
        if not self.other_game:
            self.other_game = KINDS[other] if len(scout(pyramid, other)) >= _OTHER_GAME else None
        return None

    def _whole(self, found: FoundTiles) -> Surveyed | None:
        if not (printed := found.tiles[found.tiles.mostly(self._kind)]):
            return None
        self._anchors = main_group(printed) or printed
        return Surveyed(found, np.full(len(found.tiles), -1))

    def _within(self, pyramid: Pyramid, box: Array, anchors: Detections, radius: float) -> FoundTiles:
        (left, top), (right, bottom) = corners = _grown(box, _CONTEXT * radius).clip(0, pyramid.size).astype(int)
        if min(right - left, bottom - top) < radius:
            return FoundTiles(pyramid, *[anchors[:0]] * 3)
        found = find_again(
            Pyramid(pyramid.level(0)[top:bottom, left:right]), _shifted(anchors, -corners[0]), self._kind
        )
        parts = (_shifted(part, corners[0]) for part in _parts(found))
        return FoundTiles(pyramid, *(part[_inside(part, box)] for part in parts))

    def _around(self, look: Look, pyramid: Pyramid, board: Array, anchors: Detections) -> Surveyed | None:
        radius = float(np.median(anchors.radii))
        box = _grown(np.array([board.min(0), board.max(0)]), _REACH * radius)
        changes = _changes(look, self._last[0], board, radius) if self._last else []
        quick = 0 < len(changes) <= _MOST_PARTS and self._quick_looks < _QUICK_LOOKS
        self._quick_looks = self._quick_looks + 1 if quick else 0
        if not self._last or not quick:
            return self._whole(self._within(pyramid, box, anchors, radius))
        parts = [_moved(part, look.knock) for part in _parts(self._last[1])]
        origins = np.arange(len(parts[0]))
        for change in changes:
            news = _parts(self._within(pyramid, change, anchors, radius))
            # A tile on the box's border must be neither lost nor counted twice.
            core, read = _grown(change, -_OVERHANG / 3 * radius), (news[0] + news[1]).centres
            kept = [~_inside(part, core) & ~part.any_near(read, _SAME_TILE) for part in parts]
            parts = [part[keep] + new for part, keep, new in zip(parts, kept, news, strict=True)]
            origins = np.concatenate([origins[kept[0]], np.full(len(news[0]), -1)])
        if not parts[0].mostly(self._kind).any():
            return None
        return Surveyed(FoundTiles(pyramid, *parts), origins)


def _changes(look: Look, before: Look, board: Array, radius: float) -> list[Array]:
    """A box round each place near the board that has changed since the look `before`, or was hidden in it."""
    if look.frame.shape != before.frame.shape:
        return []
    scale, near = look.changed_at.shape[1] / look.frame.shape[1], np.zeros_like(look.blocked)
    for centre in (board * scale).round().astype(int).tolist():
        cv2.circle(near, centre, round(_REACH * radius * scale), 1, cv2.FILLED)
    changed = cv2.morphologyEx((look.changed_at > before.time).view(np.uint8), cv2.MORPH_OPEN, SQUARE)
    changed = cv2.morphologyEx((changed | before.blocked) & near, cv2.MORPH_CLOSE, square(2 * radius * scale))
    boxes = map(cv2.boundingRect, cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    return [_grown(np.array([(x, y), (x + w, y + h)]) / scale, _OVERHANG * radius) for x, y, w, h in boxes]
