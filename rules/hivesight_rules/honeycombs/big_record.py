"""The log of One Big Honeycomb, to its moves and totals."""

from dataclasses import replace

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.honeycombs.big import OUT_OF_TURN, Placement, last_placement
from hivesight_rules.honeycombs.comb import TILES_IN_BOX, Power, Symbol, Tile
from hivesight_rules.honeycombs.seats import Play, credits
from hivesight_rules.match.state import Entry, Move, State, cell_of, edits_in, labels_in, since_start
from hivesight_rules.options import Options
from hivesight_rules.violation import Violation

_ENOUGH_TILES = 13  # with fewer, a symbol that is unclear will most likely become clear
_ORDER = "Several tiles came while no hand was seen, so their order is a guess."
_WHOSE = "The hand's seat was not seen, so this went by turn order. Another player could have laid this tile."


def _tile(label: Entry) -> Tile:
    return Tile(tuple(map(Symbol, label["edges"])), Power(label["power"]) if label["power"] else None)


def _placement(comb: dict[Cell, Tile], cell: Cell, tile: Tile, spent_wilds: set[Cell]) -> Placement:
    if not any(other in comb for other in neighbours(cell)):
        return Placement(violations=(Violation("detached", (cell,), "A tile must touch the comb."),))
    return last_placement(comb | {cell: tile}, cell, spent_wilds)


def replay(options: Options, log: list[Entry]) -> State:
    entries, edits, labels = since_start(log), edits_in(log), labels_in(log)
    lifted = {entry["tile"] for _, entry in entries if entry["kind"] == "lift"}
    first = [tile for _, entry in entries if entry["kind"] == "start" for tile in entry["tiles"]]
    lays = [(number, entry) for number, entry in entries if entry["kind"] == "lay"]
    table = {cell_of(t["cell"]): [t["tile"]] for t in (*first, *(lay for _, lay in lays)) if t["tile"] not in lifted}
    comb = {cell_of(tile["cell"]): _tile(labels[tile["tile"]]) for tile in first if tile["tile"] not in lifted}
    moves, plays, spent_wilds = list[Move](), {}, set[Cell]()
    for number, lay in lays:
        edit, cell = edits[number], cell_of(lay["cell"])
        label = labels[lay["tile"]] = labels[lay["tile"]] | {
            key: edit[key] for key in ("edges", "power") if key in edit
        }
        placement = _placement(comb, cell, tile := _tile(label), spent := set(spent_wilds))
        # Points from the referee settle that the tile belongs in the comb, whatever was read on it.
        violations = () if edit.get("points") else placement.violations
        gone = edit.get("struck", lay["tile"] in lifted and not violations)
        if not gone:
            plays[len(moves)] = Play(tile.power, lay["bearing"], edit.get("player"))
            if not violations and lay["tile"] not in lifted:
                comb[cell], spent_wilds = tile, spent
        unclear = label["doubt"] and not edit.keys() & {"edges", "points"}
        doubts = (label["doubt"],) * bool(unclear and len(labels) >= _ENOUGH_TILES)
        doubts += (_ORDER,) * (not lay.get("in_order", True) and "player" not in edit)
        moves.append(
            Move(
                id=number,
                time=lay["time"],
                player=0,
                points=0 if gone else placement.points if edit.get("points") is None else edit["points"],
                violations=() if gone else violations,
                doubts=() if gone else doubts,
                provisional=bool(unclear),
                taken_back=gone,
                details={"cell": cell, "edges": label["edges"], "power": label["power"]},
            )
        )
    found, players = credits(list(plays.values()), options.players, joined=len(first) > 1)
    totals = [0] * players
    for at, (player, turn, guessed) in zip(plays, found, strict=True):
        move = moves[at]
        late = (Violation("out-of-turn", (move.details["cell"],), OUT_OF_TURN),) * (turn is None)
        moves[at] = replace(
            move,
            player=player,
            violations=move.violations + late,
            doubts=move.doubts + (_WHOSE,) * guessed,
            details=move.details | {"turn": turn},
        )
        totals[player] += move.points
    for at, move in enumerate(moves):
        if move.taken_back:  # as it was credited when it was laid
            play = Play(_tile(labels[lays[at][1]["tile"]]).power, lays[at][1]["bearing"], edits[move.id].get("player"))
            until = [*(each for before, each in plays.items() if before < at), play]
            moves[at] = replace(move, player=credits(until, players, len(first) > 1)[0][-1].player)
    return State(
        totals, moves, bool(plays) and len(comb) >= TILES_IN_BOX, [], table, labels, {"joined": len(first) > 1}
    )
