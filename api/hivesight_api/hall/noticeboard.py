"""The tournaments that are on show, held in memory and fed to the hall's pages."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from hivesight_api.hall.desk_view import desk_view
from hivesight_api.hall.feed import Feed
from hivesight_api.hall.shapes import DeskView
from hivesight_api.store import matches, tournaments
from hivesight_api.store.database import Database
from hivesight_api.store.tournaments import Stored, result_of
from hivesight_rules.errors import NotFoundError
from hivesight_rules.tournaments.clock import Clock
from hivesight_rules.tournaments.model import Game, Pairing
from hivesight_rules.tournaments.scores import is_decided

MOST_SHOWN = 20  # the newest that are not put away
_SECTIONS = "tables", "tournaments", "clocks", "totals"


@dataclass(frozen=True)
class Posted:
    stored: Stored
    view: DeskView

    @property
    def pairings(self) -> list[Pairing]:
        """Of the round that is being played, or was last."""
        return [pairing for each in self.stored.tournament.rounds[-1:] for pairing in each.pairings]

    def open_games(self, pairing: Pairing) -> list[Game]:
        return [game for game in pairing.games if not is_decided(game, self.stored.results)]

    @property
    def round_clock(self) -> str:
        return f"{self.stored.id}-{len(self.stored.tournament.rounds)}"


class Noticeboard:
    """A move costs the same in any tournament: only a result, or a change at the desk, works one out anew."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.RLock()
        self.public, self.private = Feed(*_SECTIONS), Feed(*_SECTIONS)
        self.posted: dict[str, Posted] = {}  # newest first. It is replaced and never changed, so it needs no lock
        self.refresh()

    def post(self, section: str, key: str, item: object) -> None:
        self.public.put(section, key, item)
        self.private.put(section, key, item)

    def refresh(self, changed: str | None = None) -> None:
        with self._lock:
            with self._database.reading() as db:
                shown = tournaments.newest(db, MOST_SHOWN, put_away=False)
                read = [tournaments.get(db, key) for key in shown if key == changed or key not in self.posted]
            before, fresh = self.posted, {stored.id: Posted(stored, desk_view(stored)) for stored in read}
            self.posted = {key: fresh.get(key) or before[key] for key in shown}
            for key in before.keys() - shown:
                self.post("tournaments", key, None)
            for key, each in fresh.items():
                self.private.put("tournaments", key, dict(each.view))
                self.public.put("tournaments", key, {name: part for name, part in each.view.items() if name != "draft"})
            kept = {game.match: each.stored for each, _, game in self.open_games()}
            for key in self.public.document()["totals"].keys() - kept.keys():
                self.post("totals", key, None)
            for match, stored in kept.items():
                if match and stored.id in fresh:
                    self._post_totals(stored.matches[match])

    def _post_totals(self, match: matches.Stored) -> None:
        """Those of a game under a camera come with its table."""
        totals = match.result.get("totals", ())
        self.post("totals", match.id, totals if any(totals) and not match.table else None)

    def match_changed(self, match_id: str) -> bool:
        """Whether that changed a result."""
        with self._lock, suppress(NotFoundError):
            if posted := self.holding(match_id):
                with self._database.reading() as db:
                    match = matches.get(db, match_id)
                if (result := result_of(match)) != posted.stored.results.get(match_id):
                    self.refresh(posted.stored.id)
                    return True
                posted.stored.matches[match_id] = match
                if not result:
                    self._post_totals(match)
        return False

    def holding(self, match_id: str) -> Posted | None:
        return next((each for each in self.posted.values() if match_id in each.stored.matches), None)

    def open_games(self) -> Iterator[tuple[Posted, Pairing, Game]]:
        """Those of the rounds being played, the oldest tournament's first."""
        for each in reversed(self.posted.values()):
            yield from ((each, pairing, game) for pairing in each.pairings for game in each.open_games(pairing))

    def at_table(self, number: int) -> tuple[Posted, Pairing]:
        """Those who are playing there, or else who did last."""
        there = [
            (each, pairing) for each in self.posted.values() for pairing in each.pairings if pairing.table == number
        ]
        if not there:
            raise NotFoundError("Nobody is paired at this table.")
        return next((found for found in there if found[0].open_games(found[1])), there[0])

    def tables_taken(self, beside: str) -> set[int]:
        """Another tournament keeps its tables between its rounds, unless it only waits for cameras."""
        taken = set[int | None]()
        for key, each in self.posted.items():
            tournament = each.stored.tournament
            if key != beside and not each.view["finished"]:
                held = [
                    pairing for pairing in each.pairings if each.open_games(pairing) or not tournament.plan.automatic
                ]
                taken |= {
                    pairing.table for pairing in (*held, *(tournament.draft.pairings if tournament.draft else ()))
                }
        return {number for number in taken if number}

    def full_clock(self, clock_id: str) -> Clock | None:
        """What a game's or a round's clock stands at before it is first touched."""
        for each in self.posted.values():
            plan = each.stored.tournament.plan
            if clock_id == each.round_clock and plan.round_minutes:
                return Clock((plan.round_minutes * 60,))
            if (match := each.stored.matches.get(clock_id)) and plan.clock_minutes:
                return Clock((plan.clock_minutes * 60,) * len(match.result.get("totals", (0, 0))), plan.clock_increment)
        return None

    def clock_ids(self) -> set[str]:
        """Of the rounds being played, and of their games."""
        games = {game.match for each in self.posted.values() for pairing in each.pairings for game in pairing.games}
        return {each.round_clock for each in self.posted.values()} | {match for match in games if match}
