"""What may have happened to One Big Honeycomb between two looks of a camera: tiles laid, and some taken off."""

from collections.abc import Iterator

from hivesight_rules.hexgrid import neighbours
from hivesight_rules.honeycombs.kinds import Lay, Lift
from hivesight_rules.match.entries import Entry
from hivesight_rules.match.record import Played
from hivesight_rules.match.stories import TAKEN_BACK, Story
from hivesight_rules.match.tiles import ODD, Sight, Step, TileView


class _BigView(TileView):
    def steps(self, story: Story) -> Iterator[tuple[Step, float]]:
        return (each for each in self._lays(story) if any(cell in story.table for cell in neighbours(each[0].end)))

    def entries(self, story: Story) -> list[Entry]:
        """Of several tiles between two looks, one may seem to have come with the hand that brought the next."""
        hands, lays = [self._sight.arrival(step.end) for step in story.steps], list[Entry]()
        for at, ((tile, _, cell), hand) in enumerate(zip(story.steps, hands, strict=True)):
            bearing = None if any(map(hand.may_be, hands[at + 1 :])) else hand.bearing
            glimpsed = hand.glimpsed or (len(hands) > 1 and bearing is not None) or None
            source = hand.source if len(hands) == 1 else None
            lays.append(Lay(tile=tile, cell=cell, bearing=bearing, glimpsed=glimpsed, source=source))
        return lays


def _liftable(match: Played, left: set[int]) -> set[int]:
    """Of the tiles that have `left`, those that may: a mismatch, a struck move, and the last ones as taken back."""
    laid = {lay.tile: move for move in match.state.moves if isinstance(lay := match.log[move.entry], Lay)}
    lying = [tile for (tile,) in match.state.table.values() if tile in laid]
    found = {tile for tile in lying if laid[tile].violations or laid[tile].taken_back}
    for tile in reversed(lying):
        if tile not in left:
            break
        found.add(tile)
    return left & found


def views(match: Played, sight: Sight) -> Iterator[TileView]:
    yield _BigView(match, sight)
    left = {tile for cell, (tile,) in match.state.table.items() if sight.misfit(cell, (tile,)) > ODD}
    if not match.state.finished and (lifted := _liftable(match, left)):
        yield _BigView(match, sight, [Lift(tile=tile) for tile in sorted(lifted)], TAKEN_BACK * len(lifted))
