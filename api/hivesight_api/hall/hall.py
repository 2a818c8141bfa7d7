"""A server's cameras and tournaments, kept in step with each other and with the pages that follow them."""

import logging
import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from hivesight_api.hall import desk, usher
from hivesight_api.hall.clocks import BEAT_S, Clocks
from hivesight_api.hall.config import MOST_TABLES, PHONE, TableConfig
from hivesight_api.hall.matcher import heaviest_matching
from hivesight_api.hall.noticeboard import Noticeboard
from hivesight_api.hall.table import LiveTable
from hivesight_api.store import matches, seating, tournaments
from hivesight_api.store.database import Connection, Database
from hivesight_rules.errors import BadRequestError, NotFoundError, StaleError, StorageError, TooLargeError
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import State
from hivesight_rules.tournaments import rounds
from hivesight_rules.tournaments.clock import Clock
from hivesight_rules.tournaments.model import DeskError
from hivesight_vision.video.sources import Pushed

T = TypeVar("T")

FOR_SPECTATORS = "id", "name", "status", "game"


class Hall:
    """Locks are taken in this order: the hall's, a table's, and then the noticeboard's or the clocks'.

    A table's thread holds its own lock, so whatever it causes elsewhere in the hall is left to the hall's thread.
    """

    def __init__(self, database: Database, configs: Sequence[TableConfig] = (), cap_mb: float = math.inf) -> None:
        self.database, self._cap_mb, self._lock = database, cap_mb, threading.RLock()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._unsettled, self._stopped = threading.Event(), False
        self._games: dict[str, matches.Stored] = {}  # by camera, the match that it was last seen to follow
        self._cleared = set[str]()  # tournaments of which a camera has just let a game go
        self.tables: list[LiveTable] = []
        with database.writing() as db:
            phones = [TableConfig(name, Pushed(PHONE), rules) for name, rules in seating.phone_tables(db).items()]
            named = {config.name for config in configs}
            configs = [*configs, *(phone for phone in phones if phone.name not in named)]
            self.numbers = seating.numbered(db, {config.name: config.rules for config in configs})
        self.board = Noticeboard(database)
        self.clocks = Clocks(database, lambda key, clock: self.board.post("clocks", key, clock))
        for config in configs:
            self._add(config)
        database.listeners.append(self._match_changed)
        self.settle()

    def _add(self, config: TableConfig) -> LiveTable:
        table = LiveTable(config, self.database, self._table_changed, self._cap_mb)
        self.tables = [*self.tables, table]
        self._table_changed(table)
        return table

    def _table_changed(self, table: LiveTable) -> None:
        if table not in self.tables:
            return
        where = {"number": self.numbers[table.config.name], "place": self.tables.index(table) + 1}
        self.board.private.put("tables", table.id, table.view | where)
        self.board.public.put("tables", table.id, {name: table.view[name] for name in FOR_SPECTATORS} | where)
        left, self._games[table.id] = self._games.get(table.id, table.game), table.game
        if left.id != table.game.id:
            self._cleared |= {left.tournament} if left.tournament else set()
            self._unsettled.set()

    def _match_changed(self, match_id: str) -> None:
        table = next((table for table in self.tables if table.game.id == match_id), None)
        if table:
            table.catch_up()
        if self.board.match_changed(match_id):
            self._unsettled.set()
        full = self.board.full_clock(match_id)
        if full or self.clocks.get(match_id):
            with suppress(NotFoundError, StorageError):  # the move itself is safe, and the next one catches up
                self._press(match_id, full, table.follower.state if table else self._state(match_id))

    def _state(self, match_id: str) -> State:
        with self.database.reading() as db:
            return matches.load(db, matches.get(db, match_id)).state

    def _press(self, match_id: str, full: Clock | None, state: State) -> None:
        def follow(clock: Clock, now: float) -> Clock:
            movers = [move.player for move in state.standing]
            if state.finished:
                return replace(clock.stopped(now), moves=len(movers))
            if state.due is None or max([state.due, *movers]) >= len(clock.left):
                return clock
            return clock.following(now, movers, state.due)

        self.clocks.change(match_id, full, follow)

    def start(self) -> None:
        self._thread.start()
        for table in self.tables:
            table.start()

    def stop(self) -> None:
        self._stopped = True
        self._unsettled.set()
        for table in self.tables:
            table.stop()
        for table in self.tables:
            table.join()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopped:
            try:
                if self._unsettled.wait(BEAT_S) and not self._stopped:
                    self.settle()
                self.clocks.beat()
            except Exception as error:  # a full disk must not end the hall's day
                logging.getLogger(__name__).error("The hall: %s", error, exc_info=not isinstance(error, StorageError))

    def settle(self) -> None:
        """Pair what pairs itself, give each camera its game, and drop the clocks of rounds gone by."""
        with self._lock:
            self._unsettled.clear()
            while self._cleared:
                self._pair_automatically(self._cleared.pop())
            for table in self.tables:
                usher.show_in(self.database, self.board, table, self.numbers)
            self._cleared.clear()
            self.clocks.keep_only(self.board.clock_ids() | {table.game.id for table in self.tables})

    def _pair_automatically(self, tournament_id: str) -> None:
        view = (posted := self.board.posted.get(tournament_id)) and posted.view
        if view and view["plan"]["automatic"] and view["round_is_over"] and not view["draft"]:
            with suppress(DeskError):  # it is over, or too few are left
                self._write(tournament_id, self.start_round)

    def start_round(self, db: Connection, stored: tournaments.Stored) -> None:
        """Publish the draft, which is made now if there is none."""
        taken = self.board.tables_taken(stored.id)
        if stored.tournament.draft is None:
            rounds.draft(stored.tournament, stored.results, taken, heaviest_matching)
        desk.publish(db, stored, taken)

    def _write(
        self,
        tournament_id: str,
        act: Callable[[Connection, tournaments.Stored], object],
        answer: Callable[[tournaments.Stored], T] | None = None,
    ) -> T | None:
        with self.database.writing() as db:
            act(db, stored := tournaments.get(db, tournament_id))
            tournaments.save(db, stored)
            given = answer(tournaments.get(db, tournament_id)) if answer else None
        self.board.refresh(tournament_id)
        return given

    def change(
        self,
        tournament_id: str,
        act: Callable[[Connection, tournaments.Stored], object],
        answer: Callable[[tournaments.Stored], T],
    ) -> T:
        """Change a tournament in one transaction, within which `answer` is made of it as it then is."""
        with self._lock:
            given = self._write(tournament_id, act, answer)
            self.settle()
        assert given is not None
        return given

    def delete_tournament(self, tournament_id: str) -> None:
        with self._lock:
            with self.database.writing() as db:
                tournaments.delete(db, tournaments.get(db, tournament_id))
            self.board.refresh()
            self.settle()

    def table(self, table_id: str) -> LiveTable:
        if not (found := next((table for table in self.tables if table.id == table_id), None)):
            raise NotFoundError("There is no such table.")
        return found

    def add_phone_table(self, name: str, setup: Setup) -> LiveTable:
        with self._lock:
            if any(table.config.name.casefold() == name.casefold() for table in self.tables):
                raise BadRequestError("Another table has that name.", reason="table-name")
            if len(self.tables) >= MOST_TABLES:
                raise TooLargeError(f"One server follows at most {MOST_TABLES} tables.")
            config = TableConfig(name, Pushed(PHONE), setup.as_json())
            with self.database.writing() as db:
                seating.add_phone_table(db, name, config.rules)
                everyone = [*(table.config for table in self.tables), config]
                numbers = seating.numbered(db, {each.name: each.rules for each in everyone})
            self.numbers = numbers
            table = self._add(config)
            self.settle()
            table.start()
            return table

    def remove_phone_table(self, table: LiveTable) -> None:
        with self._lock:
            with table.lock:
                with self.database.writing() as db:
                    if not seating.remove_phone_table(db, table.config.name):
                        raise BadRequestError("This table comes from the server's command line or config file.")
                    seating.close(db, table.game) if table.follower.state.finished else seating.release(db, table.game)
                table.stop()
                self.tables = [other for other in self.tables if other is not table]
            self.numbers = {name: number for name, number in self.numbers.items() if name != table.config.name}
            self.board.post("tables", table.id, None)
            self.board.refresh(table.game.tournament)
            self._show_tables()

    def renumber(self, table: LiveTable, number: int) -> None:
        """Say which table a camera films. Another that had the number gets this one's."""
        with self._lock:
            old = self.numbers[table.config.name]
            numbers = {name: {old: number, number: old}.get(each, each) for name, each in self.numbers.items()}
            with self.database.writing() as db:
                for name, each in numbers.items():
                    seating.give_number(db, name, each)
            self.numbers = numbers
            self._show_tables()

    def _show_tables(self) -> None:
        for table in self.tables:
            with table.lock:
                self._table_changed(table)
        self.settle()

    def next_game(self, table: LiveTable, seen: str | None = None) -> None:
        """A game that has begun ends as it stands. One that has not is read from the table anew."""
        with self._lock:
            with table.lock:
                if seen not in (None, table.game.id):
                    raise StaleError("This table has already gone on to another game.")
                if table.follower.state.moves and not table.follower.state.finished:
                    table.record([{"kind": "end", "winners": None}])
                table.advance() if table.follower.state.finished else table.load()
            self.settle()
