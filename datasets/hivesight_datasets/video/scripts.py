"""What happens in a generated game: each visit of a hand, what lies on the table after it, and the truth."""

import math
from dataclasses import dataclass, field, replace
from random import Random

from hivesight_datasets.scene import layouts
from hivesight_datasets.scene.layouts import Grid, Laid
from hivesight_datasets.scene.photos import true_score
from hivesight_datasets.video.footage import Truth
from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.game import HiveGame
from hivesight_rules.honeycombs.big import BigGame
from hivesight_rules.honeycombs.comb import Mode, Power, Symbol, Tile

Tiles = dict[object, Laid]  # by any key that stays with the physical tile


@dataclass(frozen=True)
class Visit:
    player: int
    tiles: Tiles  # afterwards
    at: Laid  # where the hand goes
    moves: list[Truth] = field(default_factory=list)
    hurried: bool = False  # the next hand comes before the table is seen clear
    knock: bool = False


@dataclass(frozen=True)
class Script:
    truth: Truth  # with the game, its mode and players, and its totals
    first: Tiles
    visits: list[Visit]
    seats: list[float] | None = None  # in radians clockwise from the right, where the table sets them


def _nudged(rng: Random, tiles: Tiles, near: Laid) -> Tiles:
    """A hand shoves what it passes a little."""
    shoved = {
        key: replace(t, x=t.x + rng.gauss(0, 0.025), y=t.y + rng.gauss(0, 0.025), angle=t.angle + rng.gauss(0, 0.015))
        for key, t in tiles.items()
        if abs(t.x - near.x) + abs(t.y - near.y) < 3 and rng.random() < 0.2
    }
    return tiles | shoved


def _rules_tile(tile: Laid) -> Tile:
    return Tile(tuple(map(Symbol, tile.edges)), Power(tile.power) if tile.power else None)


def _mismatching(rng: Random, tile: Laid, game: BigGame) -> Laid | None:
    """The tile with one side changed so that it breaks a joint which no wild tile could mend."""
    assert tile.cell
    for side, cell in enumerate(hexgrid.neighbours(tile.cell)):
        other = game.comb.get(cell)
        if other and other.power is not Power.WILD and (facing := other.edges[hexgrid.opposite(side)]) != "bee":
            wrong = rng.choice([symbol for symbol in layouts.PLAIN if symbol != facing])
            return replace(tile, edges=(*tile.edges[:side], wrong, *tile.edges[side + 1 :]), power=None)
    return None


def big_game(rng: Random, players: int, count: int, mishaps: float = 0.08, joined: int = 1) -> Script:
    """`count` tiles, of which `joined` lie there from the start. `mishaps` is each kind's chance at each turn."""
    comb = layouts.comb(rng, count, 0, powers=0.35)
    grid = Grid.around(rng, [tile.cell for tile in comb if tile.cell], 0.08)
    laid = [grid.lay(rng, tile) for tile in comb]
    game, first = BigGame(players, _rules_tile(laid[0])), dict[object, Laid](enumerate(laid[:joined]))
    game.comb = {tile.cell: _rules_tile(tile) for tile in laid[:joined] if tile.cell}
    visits, tiles, last = list[Visit](), first, None
    for number, tile in enumerate(laid[joined:], joined):
        assert tile.cell
        regrets = False
        if rng.random() < mishaps and number > 3 and (wrong := _mismatching(rng, tile, game)):
            game.place(last := game.due, tile.cell, _rules_tile(wrong))
            visits.append(
                Visit(last, tiles | {-number: wrong}, tile, [{"player": last, "points": 0, "mismatch": True}])
            )
            visits.append(Visit(last, tiles, tile))
        else:
            regrets = rng.random() < mishaps and last is not None
        player = game.due
        if last is not None and tile.power == "extra" and rng.random() < 0.7:
            player = last
        elif len(visits) >= players and tile.power == "steal" and rng.random() < 0.7:
            player = rng.choice([other for other in range(players) if other != game.due])
        if regrets:  # the tile goes back to its player's hand, so nobody else can lay it
            regret = {"player": player, "points": 0, "taken_back": True}
            visits += [Visit(player, tiles | {number: tile}, tile, [regret]), Visit(player, tiles, tile)]
        points = game.place(last := player, tile.cell, _rules_tile(tile)).points
        tiles = _nudged(rng, tiles, tile) | {number: tile}
        hurried = rng.random() < mishaps and not (visits and visits[-1].hurried)
        visits.append(Visit(player, tiles, tile, [{"player": player, "points": points}], hurried, number == count // 2))
    whole = {"game": "honeycombs", "mode": "big", "players": players, "totals": game.totals, "joined": joined > 1}
    return Script(whole, first, visits)


def race(rng: Random, mode: Mode, players: int, dealt: int) -> Script:
    """Combs side by side that grow by turns. The first to be complete has a mismatch, which its player then mends."""
    combs, totals = [], []
    for player in range(players):
        comb = layouts.comb(rng, dealt, 0, powers=0.1)
        while not true_score(comb, mode)["legal"]:
            comb = layouts.comb(rng, dealt, 0, powers=0.1)
        grid = Grid.around(rng, [tile.cell for tile in comb if tile.cell], 0.08)
        shift = (player - (players - 1) / 2) * 4 * dealt**0.5
        combs.append([replace(t, x=t.x + shift) for t in (grid.lay(rng, tile) for tile in comb[: dealt - 2 * player])])
        totals.append(true_score(combs[-1], mode)["total"] - 2 * player * (mode is Mode.WORKER_BEE))
    visits, tiles = [], Tiles()
    for size in range(3, dealt, 2):
        for player, comb in enumerate(combs):
            tiles = tiles | {(player, number): tile for number, tile in enumerate(comb[: min(size + 1, dealt - 1)])}
            visits.append(Visit(player, tiles, comb[min(size, len(comb) - 1)]))
    game, last = BigGame(2, _rules_tile(combs[0][0])), combs[0][-1]
    game.comb = {tile.cell: _rules_tile(replace(tile, power=None)) for tile in combs[0][:-1] if tile.cell}
    calls = [{"player": 0, "clean": True}]
    if wrong := _mismatching(rng, last, game):
        visits.append(Visit(0, tiles | {"wrong": wrong}, last))
        calls.insert(0, {"player": 0, "clean": False})
    visits.append(Visit(0, tiles | {"right": last}, last))
    truth = {"game": "honeycombs", "mode": mode, "players": players, "dealt": dealt, "totals": totals, "calls": calls}
    return Script(truth, {}, visits, [math.pi, 0][:players])  # combs lie side by side


def hive_game(rng: Random, record: HiveGame, mishaps: float = 0.04, joined: int = 0) -> Script:
    """A recorded game, which the camera joins after `joined` moves. Either colour of plastic may start."""
    cells = [move.end for move in record.history if move]
    grid, plastic = (
        Grid.around(rng, cells, 0.08),
        dict(zip("wb", "wb" if joined else rng.choice(["wb", "bw"]), strict=True)),
    )
    game, visits, tiles, first = HiveGame(record.variant), list[Visit](), Tiles(), Tiles()

    def moved(piece: str, end: Cell) -> Tiles:
        height = len(game.stacks.get(end, ())) + 1
        return tiles | {piece: grid.lay(rng, Laid("hive", cell=end, piece=plastic[piece[0]] + piece[1], height=height))}

    for number, move in enumerate(record.history):
        player = number % 2
        if move is None:
            if visits:
                visits[-1].moves.append({"player": player, "piece": "pass"})
        else:
            may_regret = number > max(joined, 3) and record.history[number - 1] and rng.random() < mishaps
            if may_regret and (other := rng.choice(game.legal_moves())):
                regret = {"player": player, "piece": other.piece, "cell": other.end, "taken_back": True}
                after = moved(other.piece, other.end)
                visits += [
                    Visit(player, after, after[other.piece], [regret]),
                    Visit(player, tiles, after[other.piece]),
                ]
            tiles = moved(move.piece, move.end)
            tiles = _nudged(rng, tiles, tiles[move.piece])
            hurried = rng.random() < mishaps and number > 1 and not (visits and visits[-1].hurried)
            truth = {"player": player, "piece": move.piece, "cell": move.end}
            if number < joined:
                first = tiles
            else:
                visits.append(Visit(player, tiles, tiles[move.piece], [truth], hurried, number == len(cells) // 2))
        game.push(move)
    whole = {"game": "hive", "players": 2, "totals": [0, 0], "status": game.status.value, "joined": joined > 0}
    return Script(whole, first, visits)
