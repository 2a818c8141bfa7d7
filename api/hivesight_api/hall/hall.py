"""Keeps the cameras and the screens in step with what is stored.

The hall owns no fact. Routes and cameras write to the database, and each commit that bears on the hall is queued for
its one thread, which gives each camera its game and works out what is shown. Whoever made the commit waits for that.
"""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from pydantic_core import to_jsonable_python

from hivesight_api.cameras import store as cameras
from hivesight_api.cameras import views
from hivesight_api.cameras.config import PHONE, TableConfig
from hivesight_api.cameras.table import Assignment, LiveTable
from hivesight_api.hall import assignment
from hivesight_api.http.feed import Document
from hivesight_api.matches import store as matches
from hivesight_api.service import Service, part
from hivesight_api.sets import store as sets
from hivesight_api.store.database import HALL, Connection
from hivesight_api.tournaments import changes, clocks
from hivesight_api.tournaments import store as tournaments
from hivesight_api.tournaments.views import desk_view
from hivesight_rules.errors import NotFoundError, StorageError
from hivesight_rules.tournaments import filming
from hivesight_rules.tournaments.model import DeskError
from hivesight_vision.video.sources import Pushed

SHOWN = "shown"  # the topic that is rung when a document has changed


class Event(NamedTuple):
    stored: tournaments.Stored
    view: dict[str, Any]
    open_games: list[filming.OpenGame]


class Hall:
    """Other threads may read `tables`, `public` and `private`, which are replaced and never changed."""

    def __init__(self, service: Service, configs: Sequence[TableConfig] = ()) -> None:
        self._service, self._database, self._configs = service, service.database, {each.name: each for each in configs}
        self._queue, self._own_thread = ThreadPoolExecutor(1, "hall"), threading.local()
        self._changed = set[str]()  # the ids of what is yet to be read anew
        self._events: dict[str, Event] = {}  # the tournaments on show, newest first
        self._numbers: dict[str, int] = {}
        self._serving, self._stopped = False, threading.Event()
        self.tables: list[LiveTable] = []
        self.public = self.private = Document({})
        with self._database.writing() as db:
            matches.note_unknown_outcomes(db)
            clocks.resume(db)
            for config in configs:  # a set that is missing now is a slip of the pen, and later one that was deleted
                sets.named(db, config.rules.get("set") or None)
            cameras.number_all(db, {name: each.rules for name, each in self._wanted(db).items()})
            for game in cameras.followed(db).values():  # the rules of its table may have changed
                if not game.tournament and matches.load(db, game).untouched:
                    matches.delete(db, game)
        self._database.listeners.append(self._committed)
        self._committed({HALL})

    def _committed(self, changed: set[str]) -> None:
        if getattr(self._own_thread, "settling", False):
            self._changed |= changed
        elif HALL in changed:
            self._queue.submit(self._settle, changed).result()

    def _settle(self, changed: set[str]) -> None:
        self._own_thread.settling = True
        self._changed |= changed
        try:
            try:
                self._assign()
            finally:
                self._service.read(self._show)
        except Exception as error:  # the commit itself is safe, and a full disk must not end the hall's day
            logging.getLogger(__name__).error("The hall: %s", error, exc_info=not isinstance(error, StorageError))

    def _wanted(self, db: Connection) -> dict[str, TableConfig]:
        phones = {name: TableConfig(name, Pushed(PHONE), rules) for name, rules in cameras.phone_tables(db).items()}
        return self._configs | phones | self._configs

    def _read(self, db: Connection) -> list[TableConfig]:
        """Take in what has changed. Returns the cameras that have no game."""
        events, wanted, followed = dict[str, Event](), self._wanted(db), cameras.followed(db)
        for key in tournaments.on_show(db):
            if key in self._changed or not (event := self._events.get(key)):
                games = filming.open_games((stored := tournaments.get(db, key)).tournament, stored.results)
                event = Event(stored, to_jsonable_python(desk_view(stored)), games)
            events[key] = event
        tables = {table.config.name: table for table in self.tables}
        for name, config in wanted.items():
            table = tables.get(name)
            if (game := followed.get(name)) and (not table or game != table.game.stored or game.id in self._changed):
                tables[name] = self._give(db, table, config, game)
        for name in tables.keys() - wanted.keys():
            tables.pop(name).stop()
        self._events, self._numbers, self._changed = events, cameras.numbers(db), set()
        self.tables = [tables[name] for name in wanted if name in tables]
        return [config for name, config in wanted.items() if name not in followed]

    def _give(self, db: Connection, table: LiveTable | None, config: TableConfig, stored: matches.Stored) -> LiveTable:
        taught = table.game.taught if table and table.game.stored.id == stored.id else None
        with suppress(NotFoundError):
            taught = taught or sets.named(db, config.rules.get("set") or None)
        game = Assignment(stored, match := matches.load(db, stored), taught, views.game_view(stored, match))
        if table:
            table.game = game
            return table
        table = LiveTable(config, game, self._service, lambda: self._committed({HALL}))
        if self._serving:
            table.start()
        return table

    def _fill(self) -> None:
        """A camera with no other game follows a friendly one."""
        if idle := self._service.read(self._read):
            with self._database.writing() as db:
                for config in (each for each in idle if not cameras.open_on(db, each.name)):
                    cameras.seat(db, matches.create(db, config.rules, live=True), config.name)
            self._service.read(self._read)

    def _assign(self) -> None:
        before = {table: table.game.stored for table in self.tables}
        self._fill()
        for key in {left.tournament for table, left in before.items() if left.id != table.game.stored.id}:
            self._pair_automatically(key or "")
        filmed, moved = {self._numbers[table.config.name] for table in self.tables}, True
        while moved:  # a game that one camera lets go may be due at another
            moved = False
            for table in self.tables:
                games = [game for each in reversed(self._events.values()) for game in each.open_games]
                due = filming.due(
                    games, (was := table.game.stored).id, number := self._numbers[table.config.name], filmed
                )
                if not assignment.stays(table, was, table.game.match, due):
                    with self._database.writing() as db:
                        assignment.assign(db, table, number, due)
                    self._fill()
                    moved |= table.game.stored.id != was.id

    def _pair_automatically(self, key: str) -> None:
        """A camera has let one of its games go."""
        view = self._events[key].view if key in self._events else None
        if view and view["plan"]["automatic"] and view["round_is_over"] and not view["draft"]:
            # It may be over, or wait for the organiser.
            with suppress(DeskError), self._database.writing() as db, changes.changing(db, key) as stored:
                changes.start_round(db, stored)
            self._fill()

    def _show(self, db: Connection) -> None:
        public, private = {}, {}
        for place, table in enumerate(self.tables, 1):
            where = {"id": table.id, "name": (name := table.config.name), "number": self._numbers[name], "place": place}
            public[table.id] = where | {"status": table.condition.status, "game": table.game.shown}
            private[table.id] = public[table.id] | views.troubles(table)
        timed = [key for each in self._events.values() for key in clocks.ids_of(each.stored)]
        running = clocks.stored(db, [*timed, *(table.game.stored.id for table in self.tables)])
        both = {
            "clocks": {key: vars(each.face) for key, each in running.items()},
            "totals": tournaments.running_totals(db),
        }
        desks = {key: each.view for key, each in self._events.items()}
        published = {key: {name: part for name, part in view.items() if name != "draft"} for key, view in desks.items()}
        self.private = self.private.changed_to({"tables": private, "tournaments": desks} | both)
        self.public = self.public.changed_to({"tables": public, "tournaments": published} | both)
        self._service.bell.ring([SHOWN])

    def beat(self) -> None:
        """Tell the disk that the clocks still run, and try again whatever a full one has held up."""
        if any(clock["since"] for clock in self.public.content["clocks"].values()):
            with suppress(StorageError), self._database.writing() as db:
                clocks.beat(db)
        self._committed({HALL})

    def _keep_beating(self) -> None:
        while not self._stopped.wait(clocks.BEAT_S):
            self.beat()

    def start(self) -> None:
        self._serving = True
        threading.Thread(target=self._keep_beating, daemon=True).start()
        for table in self.tables:
            table.start()

    def stop(self) -> None:
        self._stopped.set()
        for table in self.tables:
            table.stop()
        for table in self.tables:
            table.join()

    def table(self, table_id: str) -> LiveTable:
        if not (found := next((table for table in self.tables if table.id == table_id), None)):
            raise NotFoundError("There is no such table.")
        return found


InHall = Annotated[Hall, part("hall")]
