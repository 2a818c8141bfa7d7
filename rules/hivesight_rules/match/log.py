"""A match's log, which only grows: which of its entries are in force, and in what order.

An entry is a JSON object with a `kind`, and its number is its place in the log. One that a person made says so under
`by`. Where one act made several, the later ones name the first under `with`. `docs/matches.md` lists the kinds.
"""

from collections import defaultdict
from typing import Any

Entry = dict[str, Any]

VOID: Entry = {"kind": "void"}
_OVER_ENTRIES = ("revert", "reinstate", "reread")


def voided(entry: Entry) -> Entry:
    """It keeps its place, for the entries that were inserted before it."""
    return VOID | {"before": entry["before"]} if "before" in entry else VOID


def reverted(log: list[Entry]) -> dict[int, int]:
    """The acts that are undone, each with the number of the entry that undid it, in the order of their undoing."""
    undone = {}
    for number, entry in enumerate(log):
        if entry["kind"] == "revert":
            undone[entry["entry"]] = number
        elif entry["kind"] == "reinstate":
            undone.pop(entry["entry"], None)
    return undone


def in_force(log: list[Entry]) -> list[Entry]:
    """The log with undo, redo and corrected photos applied. Every entry keeps its number."""
    if not any(entry["kind"] in _OVER_ENTRIES for entry in log):
        return log
    undone, applied = reverted(log), list(log)
    for number, entry in enumerate(log):
        act = entry.get("with", number)
        if entry["kind"] in _OVER_ENTRIES or (act in undone and not log[undone[act]].get("strike")):
            applied[number] = voided(entry)
        if entry["kind"] == "reread" and act not in undone and applied[entry["entry"]]["kind"] != "void":
            applied[entry["entry"]] = applied[entry["entry"]] | entry["fields"]
    for act, number in undone.items():
        if log[number].get("strike"):  # a camera's tracker counts on its own entries, so they are only struck out
            applied[number] = {"kind": "edit", "move": act, "struck": True, "by": "hand"}
    return applied


def in_order(log: list[Entry]) -> list[tuple[int, Entry]]:
    """The entries in force with their numbers, in the order of play: an inserted one stands `before` another."""
    log, inserted = in_force(log), defaultdict(list)
    for number, entry in enumerate(log):
        inserted[entry.get("before")].append(number)
    backwards, waiting = [], inserted[None]
    while waiting:
        backwards.append(number := waiting.pop())
        waiting += inserted[number]
    return [(number, log[number]) for number in reversed(backwards)]


def edits_in(log: list[Entry]) -> dict[int, Entry]:
    """The last word on each field of each entry. `number` is that of the edit which last changed the game."""
    edits = defaultdict[int, Entry](dict)
    for number, entry in enumerate(in_force(log)):
        if entry["kind"] == "edit":
            kept = {name: value for name, value in edits[entry["move"]].items() if name not in entry.get("reset", ())}
            edits[entry["move"]] = kept | entry | ({} if "seen" in entry else {"number": number})
    return edits


def unmarked_edits(log: list[Entry]) -> dict[int, Entry]:
    """Only the edits that do not say `by` whom, as database 2 stored them.

    Those could change who played the other moves, and the games that hold them keep their results.
    """
    return edits_in([VOID if "by" in entry else entry for entry in in_force(log)])
