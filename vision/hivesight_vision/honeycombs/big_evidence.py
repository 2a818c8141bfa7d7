"""What each tile of One Big Honeycomb has looked like in all looks, and so what is printed on it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_rules.honeycombs.comb import joints
from hivesight_rules.match.entries import Entry, Label
from hivesight_rules.match.log import relabelling
from hivesight_rules.match.state import State
from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax
from hivesight_vision.honeycombs.powers import group_powers, look_at_centres
from hivesight_vision.honeycombs.symbols import sort_symbols
from hivesight_vision.photo.crops import SYMBOL, edge_frames
from hivesight_vision.tiles.detections import COVERED, HONEYCOMBS, Detections
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.tiles.lattice import Contacts
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.layout import Located
from hivesight_vision.video.surveyor import Surveyed

_ROLLS = (np.arange(6)[:, None] + np.arange(6)) % 6  # [turn, side of the cell] is the side of the outline
_SAME_SYMBOL, _OTHER_SYMBOL = 0.9, 0.6  # cosines between two looks at one side of one tile
_MAYBE = 0.05  # the chance from which a reading is worth a doubt
_PLAYED_AS = 2.5  # nats for a power that would make a turn legal. A clear look is worth more, so a wrong turn stays so
_POOR_LOOK = 0.15  # what a poor look weighs beside a good one


@dataclass(frozen=True)
class TileFaces:
    """The face-up tiles of one look, and what the model makes of their sides."""

    found: FoundTiles
    rows: Array  # of each among the survey's tiles
    tiles: Detections
    fresh: Array  # whether each was read from this look
    embeddings: Array  # (n, 6, width)
    logits: Array  # (n, 6, names)

    def may_match(self, contacts: Contacts) -> Array:
        """Whether the two sides of each look alike, or one may be a bee."""
        sides = contacts.pairs, contacts.sides
        bees = softmax(self.logits[sides])[..., load("symbols").labels["name"].index("bee")]
        return (self.embeddings[sides].prod(1).sum(1) > _OTHER_SYMBOL) | (bees > 0.5).any(1)


def read_faces(surveyed: Surveyed, before: TileFaces | None) -> TileFaces:
    found = surveyed.found
    rows = np.flatnonzero(found.tiles.mostly(HONEYCOMBS))
    tiles, fresh = found.tiles[rows], surveyed.origins[rows] < 0
    seen = load("symbols")(found.pyramid.cut(*edge_frames(tiles.centres[fresh], tiles.shapes[fresh]), SYMBOL))
    embeddings, logits = (np.zeros((len(rows), 6, seen[part].shape[1])) for part in ("embedding", "name"))
    for column, part in ((embeddings, "embedding"), (logits, "name")):
        column[fresh] = seen[part].reshape(-1, *column.shape[1:])
    if before and not fresh.all():
        kept = np.searchsorted(before.rows, surveyed.origins[rows[~fresh]])
        embeddings[~fresh], logits[~fresh] = before.embeddings[kept], before.logits[kept]
    return TileFaces(found, rows, tiles, fresh, embeddings, logits)


def like_their_kind(state: State, located: Located, faces: TileFaces) -> dict[Cell, Array]:
    """How much each side of each tile looks like the others that the record gives its symbol, from 0 to 1.

    That holds within one look, however the focus or the light has changed since the tiles were learned.
    """
    cells = [cell for cell in state.table if cell in located.rows]
    names = np.ravel([state.labels[state.table[cell][0]].edges for cell in cells])
    seen = np.vstack([faces.embeddings[located.rows[cell], _ROLLS[located.turns[cell]]] for cell in cells])
    tiles = np.arange(len(names)) // 6
    peers = (names[:, None] == names) & (tiles[:, None] != tiles)
    cosines = np.array([np.median(row[own]) if own.any() else 0 for row, own in zip(seen @ seen.T, peers, strict=True)])
    return dict(zip(cells, _likeness(cosines).reshape(-1, 6), strict=True))


def _likeness(cosines: Array) -> Array:
    return ((cosines - _OTHER_SYMBOL) / (_SAME_SYMBOL - _OTHER_SYMBOL)).clip(0, 1)


@dataclass(frozen=True)
class _Sums:
    """Over every look at one tile, by the sides of its cell."""

    embeddings: Array
    logits: Array
    powers: Array
    centre: Array  # an embedding
    weight: float


_UNSEEN = _Sums(np.zeros(1), np.zeros(1), np.zeros(1), np.zeros(1), 0)


class Evidence:
    def __init__(self, taught: Taught) -> None:
        self._taught = taught
        self._sums: dict[int, _Sums] = {}
        self._played_as: dict[int, Array] = {}
        self._joints: set[tuple[tuple[int, int], tuple[int, int]]] = set()  # tiles and sides that ever touched

    def played_as(self, tile: int, powers: list[str]) -> None:
        """The tile was laid out of turn, which only these powers allow."""
        self._played_as[tile] = np.isin(load("symbols").labels["power"], powers) * _PLAYED_AS

    def weight(self, tile: int) -> float:
        """How many good looks have shown it."""
        return self._sums[tile].weight if tile in self._sums else 0

    def likeness(self, state: State, faces: TileFaces) -> Array:
        """(cells, tiles, turns, sides), from 0 to 1. After a restart, only the names of a tile's symbols are known."""
        names, found = load("symbols").labels["name"], []
        embeddings, chances = faces.embeddings[:, _ROLLS], softmax(faces.logits)[:, _ROLLS]
        for (tile,) in state.table.values():
            if tile in self._sums:
                cosines = np.einsum("ntsw,sw->nts", embeddings, unit(self._sums[tile].embeddings))
                found.append(_likeness(cosines))
            else:
                found.append(chances[..., range(6), [names.index(name) for name in state.labels[tile].edges]])
        return np.array(found)

    def still_lies(self, tile: int, centre: Array, shape: Array, faces: TileFaces) -> bool:
        """Whether its symbols show there. Amid others of its colour, the detector may miss a tile."""
        if tile not in self._sums:
            return False
        seen = faces.found.pyramid.show(load("symbols"), *edge_frames(centre[None], shape[None]), SYMBOL)["embedding"]
        return bool((seen * unit(self._sums[tile].embeddings)).sum(1).mean() > (_SAME_SYMBOL + _OTHER_SYMBOL) / 2)

    def gather(self, table: dict[Cell, int], cells: list[Cell], located: Located, faces: TileFaces, poor: bool) -> None:
        """Add what the look shows of those `cells` of the `table`."""
        cells = [
            cell
            for cell in cells
            if not self.weight(table[cell])
            or (faces.fresh[located.rows[cell]] and faces.tiles.covered[located.rows[cell]] < COVERED)
        ]
        rows, weight = [located.rows[cell] for cell in cells], _POOR_LOOK if poor else 1
        centres = zip(*look_at_centres(faces.found.pyramid, faces.tiles[rows]), strict=True) if rows else ()
        for cell, row, (power, centre, _) in zip(cells, rows, centres, strict=True):
            sides, old = _ROLLS[located.turns[cell]], self._sums.get(table[cell], _UNSEEN)
            self._sums[table[cell]] = _Sums(
                old.embeddings + weight * faces.embeddings[row, sides],
                old.logits + weight * faces.logits[row, sides],
                old.powers + weight * power,
                old.centre + weight * centre,
                old.weight + weight,
            )
        self._joints |= {((table[j.cell], j.side), (table[j.other], hexgrid.opposite(j.side))) for j in joints(table)}

    def labels(self, known: dict[int, Label]) -> list[Entry]:
        """An entry for the tiles that now read otherwise than the log has them. Each new tile tells on all others."""
        if not self._sums:
            return []
        first_crop = {tile: 6 * at for at, tile in enumerate(self._sums)}
        pairs = [
            [first_crop[t] + side for t, side in j] for j in sorted(self._joints) if all(t in first_crop for t, _ in j)
        ]
        every = self._sums.values()
        # A doubt points at a crop's place. A joint is scored when its later tile is laid, so that tile is the place.
        places = np.array([(tile, 0) for tile in self._sums]).repeat(6, axis=0)
        touching = np.array(pairs, int).reshape(-1, 2)
        places[touching] = places[touching].max(1, keepdims=True)
        embeddings = unit(np.vstack([each.embeddings for each in every]))
        logits = np.vstack([each.logits / each.weight for each in every])
        symbols = sort_symbols(places, embeddings, logits, touching, self._taught)
        doubts = {doubt.center: doubt.message for doubt in symbols.doubts() if doubt.code in ("symbol", "bee")}
        labels = [
            Label(tile=tile, edges=tuple(edges), power=power, doubt=doubts.get((tile, 0), unclear))
            for tile, edges, (power, unclear) in zip(
                self._sums, symbols.names().reshape(-1, 6).tolist(), self._powers(), strict=True
            )
        ]
        return relabelling(labels, known)

    def _powers(self) -> Iterator[tuple[str | None, str | None]]:
        """Each tile's power and doubt. Only 2X needs one: any other, if misread, breaks a rule or changes nothing."""
        scores = np.array(
            [each.powers / each.weight + self._played_as.get(tile, 0) for tile, each in self._sums.items()]
        )
        powers = group_powers(
            np.zeros((len(scores), 2)), scores, unit(np.array([each.centre for each in self._sums.values()]))
        )
        doubles = powers.chances[:, load("symbols").labels["power"].index("double")]
        for power, unclear, double in zip(powers.labels, powers.checks.unclear(), doubles, strict=True):
            in_doubt = unclear and (1 - double if power == "double" else double) > _MAYBE
            yield power or None, "The power on this tile is hard to read." if in_doubt else None
