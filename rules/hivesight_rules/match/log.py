"""A match's log, which only grows: which of its entries are in force, and in what order."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy

from hivesight_rules.match.entries import (
    Correcting,
    Edit,
    Entry,
    Label,
    Labels,
    Reinstate,
    Reread,
    Revert,
    Start,
    Void,
    patched,
)

Numbered = tuple[int, Entry]
_UNEDITED = Edit(move=-1)


def only_add(entries: Iterable[Entry]) -> bool:
    """Whether they come after all that is there, and leave it as it is."""
    return not any(isinstance(entry, Correcting | Start) or entry.before is not None for entry in entries)


class Log:
    """It is never changed: `after` makes a longer one."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = list(entries)  # as they were written
        self.undone: dict[int, int] = {}  # each act with the entry that undid it, in the order of their undoing
        for number, entry in enumerate(self.entries):
            if isinstance(entry, Revert):
                self.undone[entry.entry] = number
            elif isinstance(entry, Reinstate):
                self.undone.pop(entry.entry, None)
        self.in_force = self._in_force()  # with undo, redo and corrected photos applied, each under its own number
        self.in_order = self._in_order()
        self.edits: dict[int, Edit] = {}  # the last word on each field of each entry
        self.changed_at: dict[int, int] = {}  # the edit that last did more to an entry than mark it as seen
        self._swaying: dict[int, Edit] = {}
        for number, entry in enumerate(self.in_force):
            if isinstance(entry, Edit):
                self.edits[entry.move] = self.edit(entry.move).then(entry)
                if entry.reset or entry.changes.keys() - {"seen"}:
                    self.changed_at[entry.move] = number
                if entry.sways:
                    self._swaying[entry.move] = self.evidence(entry.move).then(entry)

    def _in_force(self) -> list[Entry]:
        applied = list(self.entries)
        for number, entry in enumerate(self.entries):
            undone = self.act_of(number) in self.undone
            if undone or isinstance(entry, Revert | Reinstate | Reread):
                applied[number] = Void(before=entry.before)
            if isinstance(entry, Reread) and not undone and not isinstance(old := applied[entry.entry], Void):
                applied[entry.entry] = patched(old, entry.fields)
        return applied

    def _in_order(self) -> list[Numbered]:
        """The order of play, in which an inserted entry stands `before` another."""
        inserted = defaultdict(list)
        for number, entry in enumerate(self.in_force):
            inserted[entry.before].append(number)
        backwards, waiting = [], inserted[None]
        while waiting:
            backwards.append(number := waiting.pop())
            waiting += inserted[number]
        return [(number, self.in_force[number]) for number in reversed(backwards)]

    def after(self, entries: list[Entry]) -> "Log":
        if not only_add(entries):
            return Log(self.entries + entries)
        longer = copy(self)
        longer.entries, longer.in_force = self.entries + entries, self.in_force + entries
        longer.in_order = [*self.in_order, *enumerate(entries, len(self))]
        return longer

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, number: int) -> Entry:
        """The entry as it is in force."""
        return self.in_force[number]

    def act_of(self, number: int) -> int:
        """The first entry of the act that made this one."""
        return number if (act := self.entries[number].act) is None else act

    def edit(self, number: int) -> Edit:
        return self.edits.get(number, _UNEDITED)

    def evidence(self, number: int) -> Edit:
        """Only what the edits that sway other moves have said."""
        return self._swaying.get(number, _UNEDITED)

    def since_start(self) -> list[Numbered]:
        starts = (at for at, (_, entry) in enumerate(self.in_order) if isinstance(entry, Start))
        return self.in_order[max(starts, default=0) :]

    def labels(self) -> dict[int, Label]:
        """What each tile last read as."""
        return {each.tile: each for _, entry in self.since_start() if isinstance(entry, Labels) for each in entry.tiles}


def relabelling(labels: list[Label], known: dict[int, Label]) -> list[Entry]:
    """One entry for those of the labels that differ from the `known` ones, or none."""
    changed = tuple(label for label in labels if label != known.get(label.tile))
    return [Labels(tiles=changed)] if changed else []
