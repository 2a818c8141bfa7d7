"""What is on the table before it is judged, whether a camera saw it or a player typed it, and how to judge it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from hivesight_rules.edition import Edition, usual_edition
from hivesight_rules.errors import BadRequestError
from hivesight_rules.honeycombs.comb import HouseRule, Mode, under_first_rulings
from hivesight_rules.reading import Doubt, Tile

T = TypeVar("T", bound=Tile)


@dataclass(frozen=True)
class Tabletop(Generic[T]):
    boards: tuple[tuple[T, ...], ...]  # every tile of a board has a cell
    loose: tuple[T, ...] = ()
    doubts: tuple[Doubt, ...] = ()


def choice(value: object, allowed: Iterable[str], what: str) -> str:
    """The allowed name that a user means, whatever their letter case and whether they part words by -, _ or space."""
    names = [str(name) for name in allowed]
    plain = "-".join(str(value).lower().replace("_", " ").split())
    for name in names:
        if name.lower() == plain:
            return name
    raise BadRequestError(f"Unknown {what} {str(value)[:40]!r}. Use one of: {', '.join(names)}.")


def whole_number(value: object, what: str) -> int:
    """Takes 3, 3.0 and "3" alike."""
    if not re.fullmatch(r"\s*[-+]?[0-9]{1,9}(\.0*)?\s*", str(value)):
        raise BadRequestError(f"{what} must be a whole number, not {str(value)[:40]!r}.")
    return int(float(str(value)))


def colour(value: object) -> str:
    return choice(value, ("w", "b", "white", "black"), "side to move")[0]


def colour_name(value: object, what: str) -> str | None:
    """A player's or a cell's colour, which may have any short name."""
    name = " ".join(str(value).lower().split())
    if value is None or value is False or name in ("", "-", "none", "null"):
        return None
    if isinstance(value, bool) or not isinstance(value, str | int) or len(name) > 30 or not name.isprintable():
        raise BadRequestError(f"{what} must be a colour's name or null, not {str(value)[:40]!r}.")
    return name


def _count(value: object, what: str) -> int | None:
    count = None if value is None else whole_number(value, what)
    if count is not None and count < 1:
        raise BadRequestError(f"{what} must be at least 1, not {count}.")
    return count


@dataclass(frozen=True)
class Options:
    mode: Mode = Mode.WORKER_BEE
    players: int | None = None
    dealt: int | None = None
    house_rules: tuple[HouseRule, ...] = ()
    to_move: str | None = None
    edition: Edition = field(default_factory=usual_edition)
    mode_given: bool = field(default=True, compare=False)  # if not, the table may call for another mode

    def as_first_ruled(self, combs: int = 1) -> "Options":
        return replace(self, house_rules=under_first_rulings(self.house_rules, combs))

    @classmethod
    def parse(
        cls, mode: object, players: object, dealt: object, house_rules: object, to_move: object = None
    ) -> "Options":
        named = house_rules if isinstance(house_rules, Iterable) and not isinstance(house_rules, str) else [house_rules]
        rules = sorted({HouseRule(choice(rule, HouseRule, "house rule")) for rule in named if rule})
        if HouseRule.REMOVED_IS_FREE in rules and HouseRule.REMOVED_IS_UNUSED in rules:
            raise BadRequestError("A removed tile is either free or unused: give only one of those two house rules.")
        counts = _count(players, "'players'"), _count(dealt, "'dealt'")
        chosen = Mode.WORKER_BEE if mode is None else Mode(choice(mode, Mode, "mode"))
        side = None if to_move is None else colour(to_move)
        return cls(chosen, *counts, tuple(rules), side, mode_given=mode is not None)
