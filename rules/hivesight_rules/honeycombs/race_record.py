"""The log of Worker Bee or a puzzle, where tiles move freely: each comb's latest score, and who has finished."""

from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.state import Entry, Move, State, edits_in
from hivesight_rules.options import Options
from hivesight_rules.violation import Violation


def replay(options: Options, log: list[Entry]) -> State:
    """A move is a change in one comb, and its points are the change in that comb's total."""
    players = 1 if options.mode is Mode.PUZZLE else options.players or 2
    edits, moves, calls = edits_in(log), [], []
    latest: dict[int, Entry] = {}
    totals = [0] * players
    for number, entry in enumerate(log):
        if entry["kind"] != "comb":
            continue
        edit = edits[number]
        player, gone = (entry | edit)["player"], edit.get("struck", False)
        points = entry["total"] - totals[player] if edit.get("points") is None else edit["points"]
        before = latest.get(player, {"faults": [], "complete": False, "legal": False})
        faults = (Violation(rule, (), text) for rule, text in entry["faults"] if [rule, text] not in before["faults"])
        details = {"tiles": entry["tiles"], "legal": entry["legal"]}
        if not gone:
            if entry["complete"] and (not before["complete"] or (entry["legal"] and not before["legal"])):
                calls.append({"player": player, "clean": entry["legal"], "time": entry["time"]})
            totals[player] += points
            latest[player] = entry
        doubts = tuple(entry["doubts"]) * entry["complete"]
        points *= not gone
        moves.append(
            Move(number, entry["time"], player, points, tuple(faults), doubts, bool(entry["doubts"]), gone, details)
        )
    tiles = [latest[player]["tiles"] if player in latest else 0 for player in range(players)]
    # Combs that were complete when first seen are left from another game.
    finished = options.mode is Mode.WORKER_BEE and any(
        call["clean"] and call["time"] != moves[0].time for call in calls
    )
    return State(totals, moves, finished, labels=latest, details={"tiles": tiles, "calls": calls})
