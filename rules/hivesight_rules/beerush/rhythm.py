"""The cards lie face down, but play has a rhythm: a turn is one stroke, and only after one is a card obeyed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hivesight_rules.beerush.record import Strokes, played
from hivesight_rules.beerush.sheet import sides
from hivesight_rules.match.record import Played
from hivesight_rules.match.stories import WRONG

_RECENT = 6  # moves, which tell whose turn it is
NO_STROKE, _CARD = 2.5, 0.5  # against a turn with no stroke, and a card being obeyed


class _Turn(NamedTuple):
    player: int  # who last had one
    card: bool  # whether one may follow


Ways = dict[_Turn, float]  # each with how odd it is that play has come to it


def _best(ways: Iterable[tuple[_Turn, float]]) -> Ways:
    return dict(sorted(ways, key=lambda each: -each[1]))


def size_of(marks: Strokes) -> int:
    return len(marks.drawn) + len(marks.erased) + len(marks.signed)


class Rhythm:
    def __init__(self, match: Played) -> None:
        setup, edition = match.setup, match.setup.options.edition.rush
        self.players, self._step = played(match).players, 1 if setup.clockwise else -1
        self._most = max(edition.draw_cards, default=0), max(edition.erase_cards, default=0)

    def _next(self, last: _Turn, move: Strokes) -> Iterator[tuple[_Turn, float]]:
        if len(move.drawn) == 1 and not move.erased:
            skipped = ((move.player - last.player) * self._step - 1) % self.players
            yield _Turn(move.player, not move.signed), NO_STROKE * skipped
        # A card is a rival's, or else that of the player who has closed a cell. An eraser leaves no colour.
        own, sizes = move.player == last.player, (len(move.drawn), len(move.erased))
        closed = any(set(sides(cell)).isdisjoint(edge for edge, _ in move.drawn) for cell, _ in move.signed)
        whose = (own or not closed) if move.erased else own == closed
        fits = not all(sizes) and all(size <= most for size, most in zip(sizes, self._most, strict=True))
        yield last._replace(card=False), _CARD + WRONG * sum(not each for each in (last.card, whose, fits))

    def after(self, ways: Ways, moves: Iterable[Strokes]) -> Ways:
        for move in moves:
            ways = _best((turn, ways[last] + more) for last in ways for turn, more in self._next(last, move))
        return ways

    def after_a_start(self, ways: Ways, move: Strokes) -> Ways:
        """Each player's starting stroke is a turn, and no card follows it."""
        return _best((turn._replace(card=False), oddness) for turn, oddness in self.after(ways, [move]).items())

    def opened_by(self, player: int) -> Ways:
        return {_Turn((player - self._step) % self.players, False): 0}

    def of(self, moves: Sequence[Strokes]) -> Ways:
        """After a whole game so far."""
        starts = list[int]()
        for move in moves:
            if move.player in starts or size_of(move) > 1:
                break
            starts.append(move.player)
        if starts and len(moves) < len(starts) + _RECENT:
            started = self.after_a_start(self.opened_by(starts[-1]), moves[len(starts) - 1])
            return self.after(started, moves[len(starts) :])
        anyhow = {_Turn(player, card): 0.0 for player in range(self.players) for card in (False, True)}
        return self.after(anyhow, moves[-_RECENT:])


def oddness_of(ways: Ways) -> float:
    return min(ways.values())
