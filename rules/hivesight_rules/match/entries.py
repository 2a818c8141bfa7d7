"""The entries that any game's log may hold, and how an entry is stored as JSON. Each game adds kinds of its own.

`docs/matches.md` lists them all. A change to a stored form needs a migration.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, TypeVar, get_args, get_origin, get_type_hints

from hivesight_rules.errors import StorageError
from hivesight_rules.hexgrid import Cell

Json = dict[str, Any]
AT_TABLE = "table"  # what players enter through their table's code is `by` this
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Shot:
    """What the user says about a photo. All of it is optional, and each game heeds what applies to it."""

    player: int | None = None  # who moved, or whose comb it is
    board: int = 0  # which comb of the reading
    owners: tuple[int | None, ...] = ()  # for a whole table: whose each comb is, in the reading's order
    round: int | None = None
    cell: Cell | None = None  # of the tile that was laid, in the reading's cells
    turn: str | None = None  # the kind of turn, in One Big Honeycomb
    position: bool = False  # it shows no move, only how play stands, or how a round ended
    untouched: frozenset[Cell] = frozenset()  # from a camera: the reading's cells where the record is to be believed
    visits: tuple[frozenset[tuple[Cell, float]], ...] = ()  # from a camera, in turn: a hand's radii from each cell
    pauses: int = 0  # from a camera: how often the hands left and came again, with no clear view between


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Its number is its place in the log."""

    kind: ClassVar[str]
    references: ClassVar[tuple[str, ...]] = ()  # its own fields that name another entry by number
    time: float | None = None  # seconds on the camera's clock
    by: str | None = None  # how a person entered it. A camera's has none
    before: int | None = None  # the entry that it was inserted before
    act: int | None = None  # where one act made several entries, the first. In JSON it is `with`
    reading: str | None = None
    shot: Shot | None = None
    doubt: str | None = None
    # An open question: for each other way that it may have been, the fields of this entry and the next that differ.
    rivals: tuple[tuple[Json, ...], ...] | None = None

    @property
    def is_act(self) -> bool:
        """Whether it begins something that a person did, which one undo takes back."""
        return self.by is not None and self.act is None

    @property
    def is_seen(self) -> bool:
        """Whether a camera made it."""
        return self.time is not None and self.by is None

    def moved_on(self, first: int, places: int) -> "Entry":
        """As it must read once the entries from number `first` on have moved that many places."""
        named: Json = {name: getattr(self, name) for name in ("before", "act", *self.references)}
        moved: Json = {name: at + places for name, at in named.items() if at is not None and at >= first}
        return replace(self, **moved)


@dataclass(frozen=True, kw_only=True)
class Void(Entry):
    """Stands for one that is not in force, and keeps its place for those that were inserted before it."""

    kind = "void"


@dataclass(frozen=True)
class Placed:
    tile: int
    cell: Cell


@dataclass(frozen=True, kw_only=True)
class Start(Entry):
    """What lay there before the first move. A table starts anew when tiles are shuffled about before play."""

    kind = "start"
    tiles: tuple[Placed, ...]


@dataclass(frozen=True, kw_only=True)
class Label:
    """What a tile reads as: a piece, or edges and a power."""

    tile: int
    piece: str = ""
    edges: tuple[str, ...] = ()
    power: str | None
    doubt: str | None


@dataclass(frozen=True)
class Sighting:
    """What one photo took a piece for."""

    tile: int
    kinds: tuple[str, ...]  # the likeliest first
    how: Literal["doubted", "clear", "corrected"]
    drawing: int | None = None  # as its reading numbers them


@dataclass(frozen=True, kw_only=True)
class Labels(Entry):
    kind = "labels"
    tiles: tuple[Label, ...]
    seen: tuple[Sighting, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class Adjust(Entry):
    kind = "adjust"
    player: int
    points: int
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class End(Entry):
    kind = "end"
    winners: tuple[int, ...] | None  # None goes by the game


@dataclass(frozen=True, kw_only=True)
class Source(Entry):
    """Where an imported record or a video came from."""

    kind = "source"
    tags: dict[str, str]
    notes: tuple[str, ...]
    moves: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Seat(Entry):
    kind = "seat"
    player: int
    taken_over: bool


@dataclass(frozen=True, kw_only=True)
class Correcting(Entry):
    """It changes what earlier entries mean, so a replay starts over."""


@dataclass(frozen=True, kw_only=True)
class Edit(Correcting):
    """New values for fields of the entry `move`. None leaves a field alone, and `reset` gives it back to the rules."""

    kind, references = "edit", ("move",)
    move: int
    player: int | None = None
    points: int | None = None
    turn: str | int | None = None
    round: int | None = None
    edges: tuple[str, ...] | None = None
    power: str | None = None  # "none" takes it away
    uhp: str | None = None
    tile: int | None = None
    piece: str | None = None
    shape: str | None = None
    rings: int | None = None
    cell: Cell | None = None
    reason: str | None = None
    winners: tuple[int, ...] | None = None
    struck: bool | None = None
    seen: bool | None = None
    reset: tuple[str, ...] = ()
    was: Json = field(default_factory=dict)
    sways: bool = False  # it also tells on who played the other moves, as every edit in database 2 did

    @property
    def changes(self) -> Json:
        return {name: value for name in _EDITED if (value := getattr(self, name)) is not None}

    def then(self, later: "Edit") -> "Edit":
        changes: Json = dict.fromkeys(later.reset) | later.changes
        return replace(self, **changes)


@dataclass(frozen=True, kw_only=True)
class Reread(Correcting):
    """A correction of its photo, a later picture or an answer has told more of an entry."""

    kind, references = "reread", ("entry",)
    entry: int
    fields: Json  # they replace those of that entry's JSON


@dataclass(frozen=True, kw_only=True)
class Agreement(Correcting):
    """`fields` replace those of the setup's JSON."""

    kind = "setup"
    fields: Json
    was: Json = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Revert(Correcting):
    kind, references = "revert", ("entry",)
    entry: int


@dataclass(frozen=True, kw_only=True)
class Reinstate(Correcting):
    kind, references = "reinstate", ("entry",)
    entry: int


_COMMON: list[type[Entry]] = [
    Void,
    Start,
    Labels,
    Adjust,
    End,
    Source,
    Seat,
    Edit,
    Reread,
    Agreement,
    Revert,
    Reinstate,
]
_EDITED = [each.name for each in fields(Edit)[len(fields(Entry)) + 1 :] if each.default is None]
_JSON_NAMES = {"act": "with"}
_MARKS = {"time", "by", "before", "with", "reading", "shot"}


def doubts_of(entry: Entry) -> tuple[str, ...]:
    return (entry.doubt,) if entry.doubt else ()


def either(edited: T | None, entered: T) -> T:
    return entered if edited is None else edited


def _is_unsaid(whole: object, its: Field[Any], part: object) -> bool:
    return part == its.default and (part is None or isinstance(whole, Edit | Shot | Label))


def to_json(value: Any) -> Any:
    """An entry, or any part of one."""
    if is_dataclass(value):
        own = ((each, getattr(value, each.name)) for each in fields(value))
        said = {_JSON_NAMES.get(f.name, f.name): to_json(part) for f, part in own if not _is_unsaid(value, f, part)}
        return {"kind": value.kind} | said if isinstance(value, Entry) else said
    if isinstance(value, dict):
        return {name: to_json(part) for name, part in value.items()}
    return [*map(to_json, value)] if isinstance(value, list | tuple | frozenset) else value


def changed_fields(old: Entry, new: Entry) -> Json:
    """Those of the JSON, less what no picture shows."""
    was, now = to_json(old), to_json(new)
    return {key: now.get(key) for key in was | now if key not in _MARKS and was.get(key) != now.get(key)}


def patched(entry: Entry, fields: Json) -> Entry:
    return from_json(type(entry), to_json(entry) | fields)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """What makes a value of that type from its JSON. A field that may be None may be missing."""
    inner = [each for each in get_args(kind) if each not in (NoneType, ...)]
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        readers = {_JSON_NAMES.get(f.name, f.name): (f.name, _reader(hints[f.name])) for f in fields(kind)}
        nothing = {each.name: None for each in fields(kind) if NoneType in get_args(hints[each.name])}

        def read(given: Json) -> object:
            known = ((*readers[key], value) for key, value in given.items() if key in readers and value is not None)
            return kind(**nothing | {name: reader(value) for name, reader, value in known})

        return read
    if get_origin(kind) is UnionType and len(inner) == 1:
        return _reader(inner[0])
    if get_origin(kind) is tuple and is_dataclass(inner[0]):
        return lambda given: tuple(map(_reader(inner[0]), given))
    return _frozen


def from_json(kind: type[T], given: Mapping[str, Any]) -> T:
    hashable: Any = kind
    return _reader(hashable)(given)


def entries_from(stored: Iterable[Json], kinds: Iterable[type[Entry]]) -> list[Entry]:
    """`kinds` are the game's own."""
    named = {each.kind: each for each in (*_COMMON, *kinds)}
    try:
        return [from_json(named[each["kind"]], each) for each in stored]
    except KeyError:
        raise StorageError("This match was written by a later version of hivesight: upgrade this one.") from None
