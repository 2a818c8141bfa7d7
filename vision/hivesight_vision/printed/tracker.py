"""Follows a game on a printed board: each clear look is read as a photo is, and the match says what was played."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from hivesight_rules.doubts import single
from hivesight_rules.errors import HivesightError, NoBoardError
from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import Entry, Shot
from hivesight_rules.match.record import NothingMovedError, Played
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Reading
from hivesight_vision.arrays import Array
from hivesight_vision.photo.decode import Photo, open_photo
from hivesight_vision.printed.settling import Settling
from hivesight_vision.recognition import recognise
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.video.look import Look
from hivesight_vision.video.tracker import Finding

_WITH_SIDES = 2  # radii that a cell's place is given, so that a change to a stroke on its side counts as its own
_ABOUT = 1.05  # radii within which a doubt is about a cell
_COARSE, _ALTERED = 12, 0.15  # a close-up's side in pixels, and the change in one of them that is more than noise
_STIRRED = 0.02  # share of such a place that changes by more than a wobble
_LASTING = 3  # looks for which a clear difference must stay, where nothing was seen to happen, to be believed
_HAND_STAYS = 1.2  # seconds
_LATE = "This was found on the board later, so when it came is a guess."

Sight = Callable[[Photo, Options, Stopwatch], Tabletop[Any]]  # with a doubt at every unclear place


class PrintedTracker:
    def __init__(self, setup: Setup, sight: Sight, is_marked: Callable[[Any], bool]) -> None:
        """`is_marked` tells a cell that has been played on from a blank one."""
        self._setup, self._game, self._is_marked = setup, GAMES[setup.game], is_marked
        self._sight = sight
        self._agreed_at = -math.inf  # when the table was last accounted for
        self._open_from = math.inf  # the first look after that
        self._doubts: list[tuple[float, float]] = []  # where it was unclear then
        self._patches: list[tuple[Array, Array]] = []  # each cell's centre and close-up then
        self._seen_at = math.inf  # when the board was last found
        self._pauses = 0  # between hands since the last move, in which no look was taken
        self._differences, self._settling = 0, Settling()

    def see(self, look: Look, match: Played) -> Finding:
        self._open_from = min(self._open_from, look.time)
        self._settling.knocked(look.knock)
        photo, options, state = open_photo(look.frame), self._setup.options, match.state
        try:
            table = self._sight(photo, options, Stopwatch())
        except NoBoardError:
            if not look.clear or state.finished:
                return Finding(unsure=not look.clear, bare=look.clear)
            other = not state.moves and recognise(photo, options.edition) not in (None, self._game)
            return Finding(unsure=True, trouble="wrong-game" if other else "lost" if state.moves else None, bare=True)
        reading = self._game.reading(table, options, None, photo.size)
        centres = np.array([tile.center for tile in reading.tiles])
        radius = float(
            np.median(np.linalg.norm(np.array([t.corners for t in reading.tiles]) - centres[:, None], axis=2))
        )
        self._seen_at, self._pauses = look.time, self._pauses + look.pauses(centres, radius, self._seen_at)
        bare = not any(map(self._is_marked, reading.tiles))
        found = Finding(groups=[centres], radius=radius, bare=bare, elsewhere=False, sets_focus=True)
        if look.hides(centres, radius).any() or look.smeared:
            return replace(found, unsure=not state.finished)
        if not state.finished:
            return self._account(found, look, reading, match)
        agrees = self._settling.waiting and _missed(match, reading, radius) == []
        return replace(found, entries=self._settled(look, reading, match, radius)) if agrees else found

    def _settled(self, look: Look, reading: Reading, match: Played, radius: float) -> list[Entry]:
        return [] if look.poor else [*self._settling.ended(match, reading, 2 * _ABOUT * radius)]

    def _altered(self, at: Array, patch: Array) -> bool:
        """The thumbnails can miss a thin stroke."""
        before = min(self._patches, key=lambda each: math.dist(each[0], at))[1]
        return bool(np.abs(patch - before).max() > _ALTERED)

    def _account(self, found: Finding, look: Look, reading: Reading, match: Played) -> Finding:
        """Strokes and tiles neither come nor go by themselves, so the record is believed where nothing has stirred."""
        places = [(tile.cell, np.array(tile.center)) for tile in reading.tiles if tile.cell]
        since, radius = self._agreed_at, found.radius
        reached = [at for _, at in places if look.touched(at, radius, since)]
        patches = [(at, _close_up(look.frame, at, radius)) for _, at in places]
        altered = [at for at, patch in patches if since < 0 or self._altered(at, patch)]
        stirred = (
            altered + [at for _, at in places if look.change(at, _WITH_SIDES * radius, since) > _STIRRED] or reached
        )
        doubts = [doubt.center for doubt in single(reading.doubts) if doubt.center]
        near = [(each, at) for each in single(reading.doubts) if (at := each.center) and _near(at, stirred, radius)]
        fresh = [each for each, at in near if not _near(at, self._doubts, radius / 4)]
        # An old doubt bears on a move in its own cell, since the reader may guess otherwise this time.
        new = replace(reading, doubts=tuple(each for each, at in near if each in fresh or _near(at, altered, radius)))
        # A stroke may be too thin to show as a change. Where a hand has been, a clear reading is believed all the same.
        open_to_change = stirred + [at for at in reached if not _near(at, doubts, radius * _ABOUT)]
        untouched = frozenset(cell for cell, at in places if not _near(at, open_to_change, radius / 4))
        entries = _played(match, new, shot := Shot(untouched=untouched, pauses=self._pauses))
        if entries and any(entry.rivals for entry in entries):  # the hands may tell the order
            cells, centres = zip(*places, strict=True)
            if len(stays := look.stays(np.array(centres), radius, since)) > 1:
                visits = tuple(frozenset(zip(cells, each, strict=True)) for each in stays)
                entries = _played(match, new, replace(shot, visits=visits))
        if entries is None or (look.poor and fresh):
            return replace(found, unsure=True, trouble="differs")
        if look.reaches and not reached and not new.doubts and any(entry.doubt for entry in entries):
            entries = []  # hands show in this video, and none has come. If it stays, it is found late
        then = match.after([replace(each, time=look.time) for each in entries])
        # A hand whose sleeve is as grey as the table passes for marks, which seem covered or break the rules.
        broken = any(move.violations for move in then.state.moves[len(match.state.moves) :])
        suspect = entries and any(broken or each.code == "covered" for each in fresh)
        if suspect and look.time - self._open_from < _HAND_STAYS:
            return replace(found, unsure=True)
        self._agreed_at, self._open_from, self._doubts, self._patches = look.time, math.inf, doubts, patches
        self._pauses *= not entries  # a stroke may have been drawn and erased again
        self._settling.note(match, entries, new.doubts)
        # On a blank board no mark sets the standard, and the print itself may pass for some.
        is_print = reading.doubts and not then.state.moves
        missed = [] if is_print else _missed(then, reading, radius)
        self._differences = 0 if missed == [] else self._differences + 1
        if missed and self._differences >= _LASTING:
            entries, self._differences = entries + [replace(entry, doubt=_LATE) for entry in missed], 0
        # A hand that left nothing but a doubt may have made a move too faint to read.
        differs = self._differences >= _LASTING or bool(fresh and not entries and match.state.moves)
        unsure = self._differences > 0 or bool(fresh and entries)
        settled = self._settled(look, reading, then, radius) if missed == [] else []
        return replace(found, entries=entries + settled, unsure=unsure, trouble="differs" if differs else None)


def _close_up(frame: Array, at: Array, radius: float) -> Array:
    """A cell with its sides, coarsely, as shares of its own usual colour, so that the light does not count."""
    side = round(2.2 * radius)
    patch = cv2.resize(cv2.getRectSubPix(frame, (side, side), at.tolist()), (_COARSE,) * 2, None, 0, 0, cv2.INTER_AREA)
    return patch / (np.median(patch, axis=(0, 1)) + 1)


def _near(point: Any, others: list[Any], reach: float) -> bool:
    return any(math.dist(point, other) < reach for other in others)


def _missed(match: Played, reading: Reading, radius: float) -> list[Entry] | None:
    """The moves that the clear parts of a reading show, and the match lacks."""
    doubts = [doubt.center for doubt in single(reading.doubts) if doubt.center]
    unclear = (tile.cell for tile in reading.tiles if tile.cell and _near(tile.center, doubts, radius * _ABOUT))
    return _played(match, replace(reading, doubts=()), Shot(untouched=frozenset(unclear)))


def _played(match: Played, reading: Reading, shot: Shot) -> list[Entry] | None:
    """None where no move explains the reading."""
    try:
        return match.record.from_photo(match, reading, shot)
    except NothingMovedError:
        return []
    except HivesightError:
        return None
