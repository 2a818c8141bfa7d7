"""An erased stroke leaves a trace, which one photo takes for a stroke and the next does not. The record knows it."""

import math
from dataclasses import replace

from hivesight_rules.beerush.change import Change, moved_edge
from hivesight_rules.beerush.record import Strokes
from hivesight_rules.beerush.sheet import Edge, sides
from hivesight_rules.doubts import places, single
from hivesight_rules.match.record import Played
from hivesight_rules.reading import Reading


def _faint_strokes(reading: Reading) -> set[Edge]:
    """Those that the reader thinks may be none."""
    doubted = (each for each in single(reading.doubts) if each.code == "stroke" and None in each.choices)
    points, found = [each.center for each in doubted if each.center], set[Edge]()
    if not points or not (pixels := places(reading.boards[0].tiles)):
        return found
    for at in points:
        cell = min(pixels, key=lambda cell: math.dist(pixels[cell], at))
        known = (edge for edge in sides(cell) if pixels.keys() >= set(edge))
        found.add(min(known, key=lambda edge: sum(math.dist(pixels[each], at) for each in edge)))
    return found


def without_traces(match: Played, change: Change, reading: Reading) -> Change:
    """A faint stroke where one was erased is a move only if nothing else is."""
    faint = {moved_edge(edge, change.overlay) for edge in _faint_strokes(reading)}
    if not (suspects := faint & change.drawn.keys() - change.erased.keys()):
        return change
    entries = (match.log[move.id] for move in match.state.standing)
    traces = suspects & {edge for entry in entries if isinstance(entry, Strokes) for edge in entry.erased}
    drawn = {edge: pen for edge, pen in change.drawn.items() if edge not in traces}
    return replace(change, drawn=drawn) if drawn or change.erased or change.signed else change
