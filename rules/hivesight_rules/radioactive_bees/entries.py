"""Moves of Radioactive Bees, tapped on a drawn board or found in a photo."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from hivesight_rules.doubts import single
from hivesight_rules.errors import BadRequestError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Edit, Entry, Json, Reread, Shot, changed_fields
from hivesight_rules.match.log import Log
from hivesight_rules.match.record import Award, NothingMovedError, Played, Record, Replay, WhichTileError, refusal
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State
from hivesight_rules.match.stories import TAKEN_BACK, UNUSUAL, Account
from hivesight_rules.options import MOST_TILES, Options, within
from hivesight_rules.radioactive_bees import change
from hivesight_rules.radioactive_bees.change import BeesView, Surface
from hivesight_rules.radioactive_bees.game import BeesGame, Placing
from hivesight_rules.radioactive_bees.judging import MOST_RINGS
from hivesight_rules.radioactive_bees.layers import Laid, cells_of
from hivesight_rules.radioactive_bees.record import FAINT, Bee, BeesReplay, RoundEnded, TileLaid, TileLifted
from hivesight_rules.radioactive_bees.record import played as replay_of
from hivesight_rules.radioactive_bees.rulebook import MOST_PLAYERS
from hivesight_rules.reading import RadioactiveBeesTile, Reading
from hivesight_rules.violation import Violation

_UNEXPLAINED = "Even with this move, the board differs from the record."


@dataclass(frozen=True)
class BeesTile:
    """A tile of Radioactive Bees."""

    shape: str
    cell: tuple[int, int]  # the bee's
    turn: int = 0  # sixths of a clockwise turn about the bee
    rings: int = 0  # already on the tile
    player: int | None = None  # by default whoever is due
    stands: bool = False  # keep it even if it is illegal, as the players did

    def __post_init__(self) -> None:
        within(self.rings, "'rings'", 0, MOST_RINGS)
        for name, number in (("'turn'", self.turn), *(("Each part of 'cell'", part) for part in self.cell)):
            within(number, name, -MOST_TILES, MOST_TILES)


def _views(
    played: BeesReplay, laid: list[Laid], reading: Reading, shot: Shot, open_seats: bool
) -> list[tuple[Surface, dict[str, int]]]:
    """The reading in the turns that agree best with those tiles, each with whose its colours are."""
    game = played.game
    tiles = [tile for tile in reading.boards[0].tiles if isinstance(tile, RadioactiveBeesTile)]
    surface, due = change.surface_of(game.edition.board, laid), game.due if shot.player is None else shot.player
    order = [(due + step) % game.players for step in range(game.players)]
    order += range(game.players, MOST_PLAYERS if open_seats else 0)
    views = []
    for turned in change.turns_of(game.edition.board, laid, tiles):
        players = change.players_of(turned, surface, played.colours, order)
        view = change.view_of(turned, players, [*single(reading.doubts)])
        held = {cell: surface[cell]._replace(part=None) for cell, tile in turned.items() if tile.cell in shot.untouched}
        views.append((len(change.differing(surface, view)), view | held, players))
    if not views:
        raise BadRequestError("The photo shows another board than this match's edition has.", reason="other-board")
    least = min(count for count, _, _ in views)
    return [(view, players) for count, view, players in views if count <= least + 1]


def _laid_over(
    match: Played, reading: Reading, shot: Shot, premise: list[Entry], oddness: float, cleared: bool = False
) -> Iterator[BeesView]:
    played = replay_of(match := match.after(premise))
    laid = [] if cleared else played.game.layers.laid
    for view, players in _views(played, laid, reading, shot, match.setup.players is None):
        game = played.game
        if max(players.values(), default=0) >= game.players:  # one more player than were known of
            game = BeesReplay(match.setup.changed({"players": max(players.values()) + 1}), match.log).game
        # Where two like tiles could change places by a turn of the board, the colours' names tell them apart.
        renamed = any(players.get(name, player) != player for player, name in played.colours.items())
        yield BeesView(game, view, players, premise, oddness + UNUSUAL * renamed)


def _other_seats(match: Played) -> Iterator[list[Entry]]:
    """Two tiles in one picture do not tell who sits first. That shows once either player's tile is seen alone."""
    log, faults = match.log, _faults(match)
    numbers = [] if match.setup.colours else [move.id for move in match.state.standing if not move.implied]
    tiles = {number: entry for number in numbers if isinstance(entry := log[number], TileLaid)}

    def together(one: int, other: int) -> bool:
        at_once = log[one].time == log[other].time if log[one].is_seen else log.act_of(one) == log.act_of(other)
        return at_once and bool(tiles[one].colours) and tiles[one].player != tiles[other].player

    for first, second in pairwise(dict.fromkeys(tile.player or 0 for tile in tiles.values())):
        own, seats = [at for at in tiles if tiles[at].player in (first, second)], {first: second, second: first}
        if len(own) % 2 == 0 and all(map(together, own[::2], own[1::2])):
            told = tiles | {at: replace(tiles[own[n ^ 1]], player=tiles[at].player) for n, at in enumerate(own)}
            changes = {at: changed_fields(tiles[at], _reseated(tile, seats)) for at, tile in told.items()}
            premise: list[Entry] = [Reread(entry=at, fields=fields) for at, fields in changes.items() if fields]
            if _faults(match.after(premise)) <= faults:
                yield premise


def _faults(match: Played) -> int:
    return sum(bool(move.violations) for move in match.state.standing)


def _reseated(entry: TileLaid, seats: dict[int, int]) -> TileLaid:
    return replace(entry, colours=tuple((seats.get(player, player), name) for player, name in entry.colours))


def _accounts(match: Played, reading: Reading, shot: Shot) -> Iterator[Account]:
    """From the usual to the far-fetched, which are tried only where the others leave cells unexplained."""
    game = replay_of(match).game
    account = Account(views := list(_laid_over(match, reading, shot, [], 0)))
    reseated = (view for premise in _other_seats(match) for view in _laid_over(match, reading, shot, premise, 0))
    yield Account([*views, *others]) if account.best.oddness and (others := list(reseated)) else account
    if not game.layers.laid:
        return
    yield Account(_laid_over(match, reading, shot, [TileLifted(move=match.state.standing[-1].id)], TAKEN_BACK))
    if _is_bare(reading) or _is_left_over(replay_of(match), game.layers.laid, reading):
        return
    anew = replace(shot, untouched=frozenset())
    if views := [each for view in _laid_over(match, reading, anew, [], 0, True) for each in view.after_a_round()]:
        yield Account(views)
    yield Account(_laid_over(match, reading, anew, [RoundEnded(bees=None)], 0))


def _is_bare(reading: Reading) -> bool:
    return not any(getattr(tile, "owner", None) for tile in reading.boards[0].tiles)


def _left(account: Account) -> int:
    """How many cells its best story does not explain. Whatever hides an earlier tile's bee needs no explaining."""
    view, table = account.best.view, account.best.table
    assert isinstance(view, BeesView)
    earlier = (cell for cell, spot in table.items() if spot is view.opening.table[cell] and spot.bee)
    hidden = {cell for cell in earlier if not view.seen[cell].clear and view.seen[cell].player == table[cell].player}
    return len(set(change.differing(table, view.seen)) - hidden)


def _shape_at(game: BeesGame, view: Surface, bee: Cell) -> str | None:
    cells = {cell for cell, spot in view.items() if spot.part is not None and spot.part == view[bee].part}
    shapes = game.edition.shapes.items()
    return next((name for name, shape in shapes for turn in range(6) if set(cells_of(shape, bee, turn)) == cells), None)


def _round_end(match: Played, reading: Reading, shot: Shot) -> RoundEnded:
    played = replay_of(match)
    view, players = _views(played, played.game.layers.laid, reading, Shot(), False)[0]
    if shot.owners:
        given = dict(zip(sorted(players), shot.owners, strict=False))
        renumbered = {player: given.get(name) for name, player in players.items()}
        view = {cell: spot._replace(player=renumbered.get(spot.player or 0)) for cell, spot in view.items() if spot.bee}
        players = {name: player for name, player in given.items() if player is not None}
    bees = tuple(
        Bee(cell, spot.player, spot.rings, _shape_at(played.game, view, cell))
        for cell, spot in view.items()
        if spot.bee and spot.player is not None
    )
    return RoundEnded(bees=bees, colours=tuple((player, name) for name, player in players.items()))


def _is_left_over(played: BeesReplay, laid: list[Laid], reading: Reading) -> bool:
    """Whether it shows those tiles, or more than one of them, and no other."""
    lay_there = {(cell, each.tile.player, cell == each.cells[0]) for each in laid for cell in each.cells}
    for view, _ in _views(played, laid, reading, Shot(), False):
        covered = {(cell, spot.player, spot.bee) for cell, spot in view.items() if spot.player is not None}
        if len(covered) > max(map(len, played.game.edition.shapes.values())) and covered <= lay_there:
            return True
    return False


class BeesRecord(Record):
    kinds = TileLaid, RoundEnded, TileLifted
    move_type = BeesTile
    editable = ("player", "points", "shape", "rings", "cell", "turn")

    def replay(self, setup: Setup, log: Log) -> Replay:
        return BeesReplay(setup, log)

    def describe(self, move: Move) -> str:
        if "shape" not in move.details:
            return "the round ends"
        return f"{move.details['shape']} on {' '.join(f'{q},{r}' for q, r in move.details['cells'])}"

    def gist(self, state: State) -> object:
        return super().gist(state), *(move.details.get("rings") for move in state.standing)

    def awards(self, match: Played) -> list[Award]:
        game, moves = replay_of(match).game, match.state.standing
        covered = [
            Award(move.id, bee["player"], bee["points"], "bee on {},{} covered".format(*bee["cell"]))
            for move in moves
            for bee in move.details.get("covered", ())
        ]
        ringed = range(game.players if game.finished and moves else 0)
        return covered + [Award(moves[-1].id, player, game.ring_points(player), "rings") for player in ringed]

    def photo_options(self, setup: Setup) -> Json:
        return {"edition": setup.options.edition.document, "players": setup.players}

    def enter(self, match: Played, move: BeesTile) -> list[Entry]:
        game = replay_of(match).game
        placing = Placing(move.shape.strip().lower(), move.rings, move.cell, move.turn % 6)
        if placing.shape not in game.edition.shapes:
            raise refusal(Violation("not-in-hand", (), "The player holds no such tile."))
        entries: list[Entry] = [TileLaid(**placing._asdict(), player=game.due if move.player is None else move.player)]
        if (violations := match.after(entries).state.moves[-1].violations) and not move.stands:
            raise refusal(violations[0])
        return entries

    def from_photo(self, match: Played, reading: Reading, shot: Shot) -> list[Entry]:
        played, unsure = replay_of(match), next((each.message for each in reading.doubts), None)
        ended = played.game.ended[-1].laid if played.game.ended else []
        if ended and (played.game.finished or not played.game.layers.laid) and _is_left_over(played, ended, reading):
            raise NothingMovedError("This round has ended and its rings are counted. Clear the board for the next.")
        if shot.position:
            return [replace(_round_end(match, reading, shot), doubt=unsure)]
        account = next(accounts := _accounts(match, reading, shot))
        if _left(account):
            account = next((each for each in accounts if not _left(each)), account)
        left, entries = _left(account), account.entries(match)
        if left and _is_bare(reading):
            return [RoundEnded(bees=None)]
        if left > 1 or (left and not entries):
            message = "No move leads from the record to this board. Correct the reading, or enter the moves between."
            raise WhichTileError(message, reason="no-single-move")
        if all(isinstance(entry, Reread) for entry in entries):
            raise NothingMovedError("Nothing has been laid since the last photo.")
        if left:
            return [replace(entry, doubt=entry.doubt or _UNEXPLAINED) for entry in entries]
        is_faint = len(entries) == 1 and account.unclear and not any(story.steps for story in account.rivals)
        return [replace(entries[0], doubt=FAINT)] if is_faint else entries

    def correct(self, match: Played, edit: Edit) -> list[Edit]:
        shapes = match.setup.options.edition.bees.shapes
        if edit.shape not in (None, *shapes) or isinstance(edit.turn, str):
            raise BadRequestError(f"A tile has a turn from 0 to 5, and one of these shapes: {', '.join(shapes)}.")
        return [edit]

    def board(self, match: Played) -> list[Json]:
        layers = replay_of(match).game.layers
        surface = change.surface_of(list(layers.top), layers.laid)
        return [
            {"cell": cell, "height": layers.height(cell), "player": spot.player, "bee": spot.bee, "rings": spot.rings}
            for cell, spot in surface.items()
        ]

    def choices(self, match: Played) -> Json:
        played = replay_of(match)
        game, players = played.game, range(played.game.players)
        return {
            "board": game.edition.board,
            "shapes": game.edition.shapes,
            "laid": _shown(game.layers.laid),
            "hands": [[{"shape": tile.shape, "rings": tile.rings} for tile in game.hand(player)] for player in players],
            "moves": [placing._asdict() for placing in game.moves()],
            "ring_points": [game.ring_points(player) for player in players],
            "last_round": played.round_end() | {"laid": _shown(game.ended[-1].laid)} if game.ended else None,
        }


def _shown(laid: list[Laid]) -> list[Json]:
    return [vars(each.tile) | {"cells": each.cells, "layer": each.layer} for each in laid]


def record(options: Options) -> Record:
    return BeesRecord()
