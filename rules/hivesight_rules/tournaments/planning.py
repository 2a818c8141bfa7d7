"""Which plans a tournament may have, and which games it may be of."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace

from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import Game
from hivesight_rules.games import GAMES
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.entries import Json
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options
from hivesight_rules.tournaments import roster
from hivesight_rules.tournaments.model import Attendance, DeskError, Entrant, Plan, System, Tournament
from hivesight_rules.tournaments.progress import main_round_count

_MOST_GAMES = 5000


def playable() -> Iterator[tuple[Game, str | None]]:
    """Each game, or mode of one, that has a winner."""
    for game in GAMES.values():
        for mode in sorted(Mode) if game.has_modes else [Mode.BIG]:
            with suppress(BadRequestError):
                game.in_tournaments(Options(mode))
                yield game, mode if game.has_modes else None


def check(tournament: Tournament, rules: Json) -> None:
    plan = tournament.plan
    try:
        Setup.parse(rules | {"players": plan.table_size, "sides": [["?"]] * plan.table_size})
    except BadRequestError:
        raise DeskError("table-size", f"This game is not played at tables of {plan.table_size}.") from None
    if plan.knockout == 1:
        raise DeskError("knockout-size", "A knock-out needs at least two players.")
    if main_round_count(tournament) * (len(tournament.players) // plan.table_size) * plan.games > _MOST_GAMES:
        message = f"That makes more than {_MOST_GAMES:,} games. Play fewer rounds, or Swiss."
        raise DeskError("many-games", message, most=_MOST_GAMES)


def change(tournament: Tournament, new: Plan, rules: Json) -> None:
    old, played = tournament.plan, len(tournament.main_rounds)
    reshaped = (new.system, new.table_size, new.games) != (old.system, old.table_size, old.games)
    restaged = (new.rounds, new.knockout) != (old.rounds, old.knockout)
    if (reshaped and played) or (restaged and len(tournament.rounds) > played) or (new.rounds or played) < played:
        raise DeskError("plan-fixed", "The rounds that have been published depend on that. Undo them first.")
    tournament.plan = new
    check(tournament, rules)
    draft = tournament.draft
    if draft and restaged and bool(draft.bracket or draft.number > main_round_count(tournament)):
        tournament.draft = None
    if reshaped or (new.first_table != old.first_table and not played):
        tournament.draft = None


def rules_for(setup: Setup, **asked: object) -> Json:
    """The setup of each match, but for its sides. Of what is `asked`, only what the game has in tournaments counts."""
    usual = GAMES[setup.game].in_tournaments(setup.options)
    return setup.as_json() | usual | {name: asked[name] for name in usual if asked.get(name) is not None}


def amended(plan: Plan, given: Json) -> Plan:
    """Unless it is given, a bye's score follows the system, since a round robin gives everyone a free round."""
    new = replace(plan, **{each.name: given[each.name] for each in fields(Plan) if each.name in given})
    if given.get("bye_score") is None and ("bye_score" in given or new.system != plan.system):
        return replace(new, bye_score=int(new.system is System.SWISS))
    return new


def admit(tournament: Tournament, rules: Json, entrants: Sequence[Entrant], check_in: bool) -> None:
    """Enter players, if the plan can take them. With `check_in`, they are only expected."""
    roster.enter(tournament, entrants, Attendance.EXPECTED if check_in else Attendance.PRESENT)
    check(tournament, rules)
