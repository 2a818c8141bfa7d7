"""A change at the desk, with all that follows from it for the tournament's matches and clocks."""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends

from hivesight_api.http.forms import Version
from hivesight_api.http.responses import refuse_stale
from hivesight_api.matches import store as matches
from hivesight_api.service import Shared
from hivesight_api.store.database import HALL, Connection
from hivesight_api.tournaments import clocks, store
from hivesight_api.tournaments.matcher import heaviest_matching
from hivesight_api.tournaments.store import Stored
from hivesight_api.tournaments.views import DeskView, desk_view
from hivesight_rules.tournaments import knockout, rounds
from hivesight_rules.tournaments.clock import Clock


@contextmanager
def changing(db: Connection, tournament_id: str, version: int | None = None) -> Iterator[Stored]:
    """Whatever the block does to the tournament is checked and stored, and its matches come and go with its games."""
    stored = store.get(db, tournament_id)
    refuse_stale(version, stored.version, "tournament", lambda: desk_view(stored), reason="desk-changed")
    tournament, before, timed = stored.tournament, stored.tournament.seating, clocks.ids_of(stored)
    unearned = knockout.unearned(tournament, stored.results)
    yield stored
    knockout.refuse_unearned(tournament, stored.results, unearned)
    for game in (game for paired in tournament.rounds for game in rounds.needing_matches(paired)):
        game.match = matches.create(db, stored.rules, live=True).id
    after = tournament.seating
    undone = [matches.opened(db, key) for key in before if key not in after]
    store.save(db, stored)
    for key in (key for key, seating in after.items() if seating != before.get(key)):
        matches.refresh(db, key)
    for left, match in undone:  # a game that has moves is kept, as a match of its own
        if match.state.moves:
            row = [json.dumps(match.agreed.stored), left.id]
            db.execute("UPDATE matches SET setup = ?, closed = 1 WHERE id = ?", row)
            matches.refresh(db, left.id)
        else:
            matches.delete(db, left)
    db.executemany("DELETE FROM clocks WHERE id = ?", [[key] for key in set(timed) - set(clocks.ids_of(stored))])
    for key in clocks.stored(db, timed if stored.put_away else ()):
        clocks.change(db, key, Clock.stopped)


@dataclass(frozen=True)
class _Desk:
    """The tournament that a request names, at the version that its sender saw."""

    service: Shared
    id: str
    version: Version = None

    def change(self, act: Callable[[Connection, Stored], object]) -> DeskView:
        def changed(db: Connection) -> DeskView:
            with changing(db, self.id, self.version) as stored:
                act(db, stored)
            return desk_view(store.get(db, self.id))

        return self.service.write(changed)


Desk = Annotated[_Desk, Depends()]


def draft(db: Connection, stored: Stored, through: Collection[int] = ()) -> None:
    rounds.draft(stored.tournament, stored.results, store.tables_taken(db, stored.id), heaviest_matching, through)


def start_round(db: Connection, stored: Stored) -> None:
    """Publish the draft, which is made now if there is none."""
    if stored.tournament.draft is None:
        draft(db, stored)
    rounds.publish(stored.tournament, stored.results, store.tables_taken(db, stored.id))


def delete(db: Connection, stored: Stored) -> None:
    played = [matches.get(db, key) for key in stored.matches]
    db.execute("DELETE FROM tournaments WHERE id = ?", [stored.id])
    db.executemany("DELETE FROM clocks WHERE id = ?", [[key] for key in clocks.ids_of(stored)])
    for match in played:
        matches.delete(db, match)
    db.deleted.add(stored.id)
    db.changed.add(HALL)
