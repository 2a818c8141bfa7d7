"""A tournament as it is stored. Results are no part of it: they belong to the matches that it names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_rules.match.state import Outcome


class DeskError(BadRequestError):
    """Something that a tournament does not allow. A page words it by its `reason`, with the `values` filled in."""

    def __init__(self, reason: str, message: str, **values: object) -> None:
        super().__init__(message, reason=reason, values=values)


class System(StrEnum):
    ROUND_ROBIN = "round-robin"
    DOUBLE_ROUND_ROBIN = "double-round-robin"
    SWISS = "swiss"


class TieBreak(StrEnum):
    BUCHHOLZ = "buchholz"
    BUCHHOLZ_CUT = "buchholz-cut-1"
    BUCHHOLZ_PLAYED = "buchholz-played"  # a bye adds nothing, as in tournaments stored in database version 2
    DIRECT = "direct"
    SONNEBORN_BERGER = "sonneborn-berger"
    WINS = "wins"
    POINTS = "points"


class Attendance(StrEnum):
    EXPECTED = "expected"  # on the list, and not yet checked in
    PRESENT = "present"
    WITHDRAWN = "withdrawn"


class Bye(StrEnum):
    ODD = "odd"  # the pairing left this player over. The others are the organiser's
    FULL = "full"
    HALF = "half"
    ZERO = "zero"


@dataclass(frozen=True)
class Entrant:
    """A player or a team, as a list gives them."""

    name: str
    rating: float | None = None
    members: tuple[str, ...] = ()


@dataclass
class Player:
    id: int
    name: str
    rating: float | None = None
    members: tuple[str, ...] = ()
    status: Attendance = Attendance.PRESENT
    byes: dict[int, Bye] = field(default_factory=dict)  # given by the organiser, by round

    @property
    def side(self) -> list[str]:
        """As a match names it."""
        return list(self.members) if len(self.members) == 2 and " & ".join(self.members) == self.name else [self.name]


@dataclass
class Game:
    players: list[int]  # in the order of the match's sides: the first starts
    match: str | None = None  # None in a draft, and where nobody was expected to play
    absent: list[int] = field(default_factory=list)  # who forfeit it
    benched: int = 0  # how many of the last players its match does not seat, since it began without them

    @property
    def sides(self) -> list[int]:
        return self.players[: len(self.players) - self.benched]

    @property
    def came(self) -> list[int]:
        """The sides that are not absent."""
        return [side for side, player in enumerate(self.players) if player not in self.absent]


@dataclass
class Pairing:
    """Those who share a table in a round, and their games."""

    players: list[int]
    table: int | None = None
    games: list[Game] = field(default_factory=list)
    through: int | None = None  # in a knock-out, whom the organiser has sent on from a level pair


@dataclass
class Round:
    number: int  # from 1
    pairings: list[Pairing]
    left_over: list[int] = field(default_factory=list)
    bracket: list[int | None] = field(default_factory=list)  # in a knock-out: neighbours meet, and None is a free pass
    basis: dict[int, int] = field(default_factory=dict)  # by player, a digest of what it was paired from

    @property
    def games(self) -> list[Game]:
        return [game for pairing in self.pairings for game in pairing.games]

    def pairing(self, place: int) -> Pairing:
        if place >= len(self.pairings):
            raise NotFoundError("There is no such pairing.")
        return self.pairings[place]

    @property
    def seated(self) -> set[int]:
        return {player for pairing in self.pairings for player in pairing.players}


@dataclass(frozen=True)
class Plan:
    name: str = ""
    system: System = System.SWISS
    rounds: int | None = None  # before any knock-out. None: as many as the system needs
    knockout: int = 0  # how many go on to one
    table_size: int = 2
    games: int = 1  # for each pairing, with another player starting each
    teams: bool = False
    tie_breaks: tuple[TieBreak, ...] = ()  # none: the system's usual ones
    bye_score: float = 1  # a game, for the player who is left over
    first_table: int = 1
    round_minutes: float | None = None
    clock_minutes: float | None = None  # for each player in each game
    clock_increment: float = 0  # seconds a move
    automatic: bool = False  # free cameras take waiting games, and a cleared last table pairs the next round

    @property
    def order(self) -> tuple[TieBreak, ...]:
        if self.tie_breaks:
            return self.tie_breaks
        if self.system is System.SWISS:
            return TieBreak.BUCHHOLZ, TieBreak.POINTS
        return TieBreak.DIRECT, TieBreak.SONNEBORN_BERGER, TieBreak.POINTS


@dataclass(frozen=True)
class Result:
    """What a finished match came to, by side."""

    winners: tuple[int, ...]
    totals: tuple[int, ...] = ()

    @classmethod
    def of(cls, outcome: Outcome) -> "Result | None":
        return cls(tuple(outcome.winners), tuple(outcome.totals)) if outcome.winners else None


Results = Mapping[str, Result]  # by match


@dataclass
class Tournament:
    plan: Plan
    players: list[Player] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)  # those that are published
    draft: Round | None = None
    starters: int = 0  # how many were paired when round 1 was published
    entered: int = 0  # players so far, so that no id is given twice

    def player(self, player_id: int) -> Player:
        if not (found := next((player for player in self.players if player.id == player_id), None)):
            raise NotFoundError("There is no such player.")
        return found

    def round(self, number: int, or_draft: bool = False) -> Round:
        if or_draft and self.draft and self.draft.number == number:
            return self.draft
        if not 1 <= number <= len(self.rounds):
            raise NotFoundError("There is no such round.")
        return self.rounds[number - 1]

    @property
    def main_rounds(self) -> list[Round]:
        return [each for each in self.rounds if not each.bracket]

    @property
    def knockout(self) -> list[Round]:
        return [each for each in self.rounds if each.bracket]

    @property
    def seeded(self) -> list[Player]:
        """By rating, and then as they were entered."""
        return sorted(self.players, key=lambda player: (player.rating is None, -(player.rating or 0)))

    @property
    def seating(self) -> dict[str, object]:
        """By match, all that its pairing tells it."""
        sides, games = {player.id: player.side for player in self.players}, (game for _, _, game in self.games())
        return {game.match: ([sides[each] for each in game.sides], [*game.absent]) for game in games if game.match}

    def games(self) -> Iterator[tuple[Round, Pairing, Game]]:
        return ((each, pairing, game) for each in self.rounds for pairing in each.pairings for game in pairing.games)
