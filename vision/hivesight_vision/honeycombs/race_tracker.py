"""Follows Worker Bee or a puzzle. Tiles move freely there, so each comb is read afresh whenever it is in clear view."""

import cmath
import math
import sys
from dataclasses import replace
from itertools import product

import numpy as np

from hivesight_rules.doubts import single
from hivesight_rules.games import GAMES
from hivesight_rules.honeycombs.comb import TILES_IN_BOX, Mode
from hivesight_rules.honeycombs.kinds import CombSeen, CombTile, faults_of
from hivesight_rules.honeycombs.race_record import NO_COMB, played
from hivesight_rules.match.entries import Entry
from hivesight_rules.match.record import Played
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import HoneycombsBoard
from hivesight_vision.arrays import Array
from hivesight_vision.honeycombs.reader import label
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.detections import HONEYCOMBS
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.look import Look
from hivesight_vision.video.surveyor import Surveyor
from hivesight_vision.video.tracker import Finding

_SAME_COMB = 5  # tile radii that a comb's middle may move between looks
_NEAR = 2.4  # tile radii
_FEWEST_DEALT = 13
_SHARED, _IN_HAND = 6, 3  # tiles: of a lone comb that looks like One Big Honeycomb, and that a player holds there
_ONE_SEAT = 0.85  # length of the mean of the hands' directions, from which they are one player's


def _seat(middle: complex, size: tuple[int, int], players: int) -> float:
    """Players sit clockwise, from 0 at the bottom of the picture. Two combs side by side count from the left."""
    way = complex(middle.real / size[0] - 0.5, middle.imag / size[1] - 0.5)
    return (cmath.phase(way) - math.radians(135 if players == 2 else 90)) / math.tau * players


class CombsTracker:
    def __init__(self, setup: Setup, taught: Taught) -> None:
        options = setup.options
        self._players = 1 if options.mode is Mode.PUZZLE else setup.players or 2
        self._options = Options(options.mode, self._players, options.dealt, options.house_rules)
        self._taught, self._surveyor = taught, Surveyor(HONEYCOMBS)
        self._pending: dict[int, object] = {}  # readings that wait for a second look

    def _owners(
        self, middles: list[complex], latest: dict[int, CombSeen], size: tuple[int, int], radius: float
    ) -> dict[int, int]:
        """The player of each comb: whoever had one there before, and else the free player who sits nearest."""
        known = {player: complex(*entry.middle) for player, entry in latest.items()}

        def claim(comb: int, player: int) -> tuple[int, float]:
            if player in known:
                away = abs(middles[comb] - known[player]) / radius
                return 0 if away < _SAME_COMB else 2, away
            return 1, abs(math.remainder(_seat(middles[comb], size, self._players) - player, self._players))

        owners: dict[int, int] = {}
        for comb, player in sorted(product(range(len(middles)), range(self._players)), key=lambda pair: claim(*pair)):
            if comb not in owners and player not in owners.values():
                owners[comb] = player
        return owners

    def see(self, look: Look, match: Played) -> Finding:
        state, latest = match.state, played(match).latest
        if not (surveyed := self._surveyor.survey(look)):
            if self._surveyor.other_game:
                return Finding(trouble="wrong-game", cause=self._surveyor.other_game)
            lost = bool(state.moves) and not state.finished
            return Finding(trouble="lost" if lost else None, bare=look.clear and not look.poor)
        found, radius = surveyed.found, float(surveyed.found.tiles.radii.mean())
        table = label(found, self._taught, Stopwatch())
        combs = tuple(comb for comb in table.boards if len(comb) > 1)
        if look.poor and state.moves and not combs:
            return Finding(trouble="lost", unsure=True)
        if not combs or state.finished:
            return Finding(radius=radius, bare=not combs and look.clear)
        loose = (*table.loose, *(comb[0] for comb in table.boards if len(comb) == 1))
        reading = GAMES["honeycombs"].reading(Tabletop(combs, loose, table.doubts), self._options, None, None)
        boards = [board for board in reading.boards if isinstance(board, HoneycombsBoard)]
        groups = [np.array([tile.center for tile in board.tiles]) for board in boards]
        middles = [complex(*centres.mean(0)) for centres in groups]
        entries, pending = list[Entry](), {}
        for comb, player in self._owners(middles, latest, found.pyramid.size, radius).items():
            board, centres, before = boards[comb], groups[comb], latest.get(player, NO_COMB)
            doubts = [
                d
                for d in single(reading.doubts)
                if d.center and np.hypot(*(centres - d.center).T).min() < _NEAR * radius
            ]
            entry = self._standing(board, before)
            # A doubt that a later look does not share is lifted.
            known = entry == before and (doubts or not before.doubts)
            if known or look.hides(centres, _NEAR * radius).any():
                continue
            if look.poor and doubts:
                return Finding(trouble="lost", unsure=True)
            shrunk = entry.tiles < before.tiles
            if (doubts or shrunk or not board.legal) and self._pending.get(player) != entry:
                pending[player] = entry
                continue
            entry = replace(
                entry,
                time=None,
                player=player,
                middle=(round(middles[comb].real), round(middles[comb].imag)),
                spare=bool(board.score.unused or before.spare),
                faults=faults_of(board.violations),
                board=tuple(
                    CombTile(t.cell, t.edges and tuple(map(sys.intern, t.edges)), t.power) for t in board.tiles
                ),
                doubts=tuple(dict.fromkeys(doubt.message for doubt in doubts)),
            )
            entries.append(entry)
        self._pending = dict(pending)
        trouble = "wrong-mode" if self._shared(look, groups, radius) else None
        return Finding(entries, groups, radius, unsure=bool(pending), trouble=trouble)

    def _standing(self, board: HoneycombsBoard, before: CombSeen) -> CombSeen:
        """The last entry, with what decides whether the comb has changed."""
        dealt, tiles = self._options.dealt or TILES_IN_BOX // self._players, len(board.tiles)
        # Without a number dealt, a player has also finished who had tiles beside the comb and now has none.
        used_up = not self._options.dealt and not board.score.unused and before.spare and tiles >= _FEWEST_DEALT
        complete = tiles >= dealt or bool(used_up)
        return replace(before, tiles=tiles, total=board.score.total, legal=board.legal, complete=complete)

    def _shared(self, look: Look, groups: list[Array], radius: float) -> bool:
        """Whether one comb has grown while no other has, and not from one seat alone."""
        largest, *others = sorted(groups, key=len, reverse=True)
        if self._players == 1 or len(largest) < _SHARED or any(len(group) > _IN_HAND for group in others):
            return False
        came = [arrival for centre in largest if (arrival := look.arrival(centre, radius, math.inf)).time]
        ways = [cmath.rect(1, math.radians(each.bearing)) for each in came if each.bearing is not None]
        return len(came) >= _SHARED - 1 and (not ways or abs(sum(ways)) < _ONE_SEAT * len(ways))
