"""All the tables of a server, the tournament that they play, and what the referee can do to a game."""

import math
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count

from hivesight_api.hall import views
from hivesight_api.hall.config import MOST_TABLES, PHONE, TableConfig
from hivesight_api.hall.table import LiveTable
from hivesight_api.store import seating, tournaments
from hivesight_api.store.database import Database
from hivesight_api.store.matches import Json
from hivesight_rules.errors import BadRequestError, NotFoundError, TooLargeError
from hivesight_rules.match.setup import Setup
from hivesight_vision.video.sources import Pushed


class Hall:
    def __init__(self, database: Database, configs: Sequence[TableConfig] = (), cap_mb: float = math.inf) -> None:
        self._cap_mb = cap_mb
        self.database, self.version, self._versions = database, 0, count(1)
        self._lock, self._cached = threading.RLock(), (-1, Json())
        with database.reading() as db:
            phones = [TableConfig(name, Pushed(PHONE), rules) for name, rules in tournaments.phone_tables(db).items()]
        named = {config.name for config in configs}
        self.tables = [
            LiveTable(c, database, self.touch, cap_mb) for c in (*configs, *(p for p in phones if p.name not in named))
        ]
        database.listeners.append(self._match_changed)

    def _match_changed(self, match_id: str) -> None:
        for table in self.tables:
            if table.game.id == match_id:
                table.catch_up()
        self.touch()

    def touch(self) -> None:
        self.version = next(self._versions)

    def start(self) -> None:
        for table in self.tables:
            table.start()

    def stop(self) -> None:
        for table in self.tables:
            table.stop()
        for table in self.tables:
            table.join()

    def view(self) -> Json:
        """Every table, and the newest tournament."""
        if self._cached[0] != (version := self.version):
            with self.database.reading() as db:
                tournament = next(map(views.tournament_view, tournaments.newest(db, 1)), None)
            self._cached = version, {"tables": [table.view for table in self.tables], "tournament": tournament}
        return self._cached[1]

    def table(self, table_id: str) -> LiveTable:
        if not (found := next((table for table in self.tables if table.id == table_id), None)):
            raise NotFoundError("There is no such table.")
        return found

    def add_phone_table(self, name: str, setup: Setup) -> LiveTable:
        with self._lock:
            if any(table.config.name.casefold() == name.casefold() for table in self.tables):
                raise BadRequestError("Another table has that name.")
            if len(self.tables) >= MOST_TABLES:
                raise TooLargeError(f"One server follows at most {MOST_TABLES} tables.")
            with self.database.writing() as db:
                tournaments.add_phone_table(db, name, setup.as_json())
            table = LiveTable(
                TableConfig(name, Pushed(PHONE), setup.as_json()), self.database, self.touch, self._cap_mb
            )
            self.tables = [*self.tables, table]
            table.start()
            self.touch()
            return table

    def remove_phone_table(self, table: LiveTable) -> None:
        with self._lock, table.lock:
            with self.database.writing() as db:
                if not tournaments.remove_phone_table(db, table.config.name):
                    raise BadRequestError("This table comes from the server's command line or config file.")
                seating.release(db, table.game)
            table.stop()
            self.tables = [other for other in self.tables if other is not table]
            self.touch()

    def _all_still(self) -> ExitStack:
        """No table records a move or changes its game within this block."""
        stack = ExitStack()
        stack.enter_context(self._lock)
        for table in self.tables:
            stack.enter_context(table.lock)
        return stack

    def next_game(self, table: LiveTable) -> None:
        """A game that has begun ends as it stands. One that has not is read from the table anew."""
        with table.lock:
            if table.follower.state.moves and not table.follower.state.finished:
                table.record([{"kind": "end", "winners": None}])
            table.advance() if table.follower.state.finished else table.load()

    def pair_round(self, tournament_id: str) -> Json:
        with self._all_still():
            with self.database.writing() as db:
                tournament = tournaments.get(db, tournament_id)
                if not tournament.round_is_over:
                    raise BadRequestError("The round is still being played. End its games first.")
                if tournament.round >= tournament.setup["rounds"]:
                    raise BadRequestError("Every round has been played.")
                tournaments.pair_round(db, tournament)
            for table in self.tables:
                state = table.follower.state
                if not table.game.tournament and not state.moves:
                    table.load()
                elif not table.game.tournament and not state.finished:  # a friendly game gives way once it is cleared
                    table.record([{"kind": "end", "winners": None}])
                elif state.finished and table.follower.finding.bare:
                    table.advance()
            self.touch()
        with self.database.reading() as db:
            return views.tournament_view(tournaments.get(db, tournament_id))

    def delete_tournament(self, tournament_id: str) -> None:
        with self._all_still():
            with self.database.writing() as db:
                tournaments.delete(db, tournaments.get(db, tournament_id))
            for table in self.tables:
                if table.game.tournament == tournament_id:
                    table.load()
            self.touch()
