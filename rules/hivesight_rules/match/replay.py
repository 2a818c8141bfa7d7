"""A game's log and its state, for every game that can be followed. Nothing here needs a picture or a model."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from hivesight_rules.errors import BadRequestError
from hivesight_rules.games import game_named
from hivesight_rules.hive import record
from hivesight_rules.honeycombs import big_record, race_record
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.honeycombs.seats import MOST_PLAYERS
from hivesight_rules.match.state import Entry, State, leaders
from hivesight_rules.options import Options

_REPLAYS: dict[str, Callable[[Options, list[Entry]], State]] = {
    "big": big_record.replay,
    "combs": race_record.replay,
    "hive": record.replay,
}
GAMES = ("honeycombs", "hive")


@dataclass(frozen=True)
class Setup:
    game: str
    options: Options

    def __post_init__(self) -> None:
        if self.game not in GAMES:
            raise BadRequestError(f"Only {' and '.join(GAMES)} can be followed live. Photograph {self.game} instead.")
        fewest = 2 if self.style == "big" else 1
        if self.game == "honeycombs" and not fewest <= (self.options.players or 2) <= MOST_PLAYERS:
            raise BadRequestError(f"This game is followed for {fewest} to {MOST_PLAYERS} players.")

    @classmethod
    def parse(cls, fields: Entry) -> "Setup":
        options = Options.parse(fields["mode"], *map(fields.get, ("players", "dealt", "house_rules")))
        options = options.as_first_ruled() if fields.get("version") == 1 else options
        return cls(game_named(fields["game"]).name, options)

    def as_json(self) -> Entry:
        names = "mode", "players", "dealt", "house_rules"
        return {"version": 2, "game": self.game, **{name: getattr(self.options, name) for name in names}}

    @property
    def style(self) -> str:
        """Which record and which tracker follow it."""
        return "hive" if self.game == "hive" else "big" if self.options.mode is Mode.BIG else "combs"


def replay(setup: Setup, log: list[Entry]) -> State:
    state = _REPLAYS[setup.style](setup.options, log)
    totals, ending = list(state.totals), None
    for entry in log:
        if entry["kind"] == "adjust":
            totals += [0] * (entry["player"] + 1 - len(totals))
            totals[entry["player"]] += entry["points"]
        elif entry["kind"] == "end":
            ending = entry
    finished = state.finished or ending is not None
    winners = (ending and ending["winners"]) or state.winners or leaders(totals)
    return replace(state, totals=totals, finished=finished, winners=winners if finished else [])
