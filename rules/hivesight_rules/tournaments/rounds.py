"""A round's life: drafted, changed by hand, published and perhaps undone."""

import math
import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count, islice

from hivesight_rules.pairing.groups import groups
from hivesight_rules.pairing.history import History, in_starting_order
from hivesight_rules.pairing.knockout import bracket
from hivesight_rules.pairing.matching import Matcher
from hivesight_rules.pairing.round_robin import round_robin_pairs
from hivesight_rules.pairing.swiss import swiss_pairs
from hivesight_rules.tournaments import knockout, roster
from hivesight_rules.tournaments.model import (
    Attendance,
    Bye,
    DeskError,
    Game,
    Pairing,
    Results,
    Round,
    System,
    Tournament,
)
from hivesight_rules.tournaments.progress import Holdup, debts, due, has_schedule, progress, withdrawn
from hivesight_rules.tournaments.scores import cards_of, is_forfeited, is_over

_MOST_GAMES = 20  # of one pair, with those that decide it


def _histories(tournament: Tournament, results: Results) -> dict[int, History]:
    return {
        player: History(
            player,
            sum(line.score for line in card),
            Counter(other for line in card for other in line.met),
            tuple(line.starts for line in card if line.starts is not None),
            sum(line.bye is Bye.ODD for line in card),
            sum(line.bye is not Bye.ODD and not line.met and line.score > 0 for line in card),
        )
        for player, card in cards_of(tournament, tournament.rounds, results).items()
    }


def _basis(tournament: Tournament, results: Results, paired: Round) -> dict[int, int]:
    """What the next round is made from as things stand, in a number for each player who has a part in it."""
    if paired.bracket and tournament.knockout:
        places = knockout.next_places(tournament.rounds[-1], results)
        return {player: place for place, player in enumerate(places) if player is not None}
    if paired.bracket:
        return knockout.cut(tournament, results).levels
    histories, swiss = _histories(tournament, results), tournament.plan.system is System.SWISS
    drafted = paired.seated.union(paired.left_over)
    return {
        player.id: zlib.crc32(repr((player.rating, history if swiss else history.starts)).encode())
        for player in tournament.players
        if player.id in drafted and (history := histories[player.id])
    }


def _main_round(tournament: Tournament, results: Results, last: bool, matcher: Matcher) -> Round:
    plan, number, players = tournament.plan, len(tournament.rounds) + 1, due(tournament)
    histories = _histories(tournament, results)
    field = [histories[player] for player in players]
    if plan.system is System.SWISS:
        field.sort(key=lambda each: -round(each.score, 4))
    if len(field) < 2:
        tables = []
    elif has_schedule(tournament):
        starters = {frozenset(pairing.players): pairing.players[0] for _, pairing, _ in tournament.games()}
        tables = round_robin_pairs(field, debts(tournament, players), number, starters, matcher)
    elif plan.table_size > 2:
        tables = groups(field if plan.system is System.SWISS else [replace(h, score=0) for h in field], plan.table_size)
    else:
        # Two games with the sides swapped are fair whoever starts the first.
        tables = swiss_pairs(field, not last and plan.games == 1, matcher)
    if not tables:
        raise DeskError("few-players", "Too few players are checked in for this round.")
    away = withdrawn(tournament).union(*tables)
    return Round(number, [Pairing(table) for table in tables], [player for player in players if player not in away])


def _knockout_round(tournament: Tournament, results: Results, chosen: Collection[int]) -> Round:
    found = knockout.cut(tournament, results)
    if tournament.knockout:
        places = knockout.next_places(tournament.rounds[-1], results)
    elif len(seeds := found.safe + [player for player in found.level if player in chosen]) > 1:
        places = bracket(seeds)
    else:
        raise DeskError("few-players", "Too few players are checked in for this round.")
    histories, paired = _histories(tournament, results), Round(len(tournament.rounds) + 1, [], bracket=places)
    for pair in zip(places[::2], places[1::2], strict=True):
        players = sorted((player for player in pair if player is not None), key=lambda p: found.levels.get(p, 0))
        if len(players) == 2:
            paired.pairings.append(Pairing(in_starting_order(histories[players[0]], histories[players[1]], 0)))
        else:
            paired.left_over += players
    return paired


def _check_over(tournament: Tournament, results: Results) -> None:
    """Before a main round only the last must be: an earlier game that is reopened for a dispute holds nobody up."""
    if tournament.rounds and not is_over(tournament.rounds[-1], results):
        raise DeskError("round-open", "The round is still being played. End its games first.")


def _refusal(tournament: Tournament, holdup: Holdup) -> DeskError:
    names = ", ".join(tournament.player(player).name for player in holdup.players[:10])
    reason, message = {
        "round-open": ("game-open", f"The game of {names} in round {holdup.round} has no result. Give it one first."),
        "level-pair": ("level-pair", f"{names} are level. Add a deciding game, or say who goes on."),
        "level-at-cut": ("level-at-cut", f"{names} are level at the cut. Say which {holdup.places} of them go on."),
    }[holdup.reason]
    return DeskError(reason, message, name=names, n=holdup.places or holdup.round)


def tables_needed(tournament: Tournament, taken: set[int]) -> list[int]:
    """Those at which it plays now, and enough for a round in which everyone plays. `taken` are other tournaments'."""
    latest = [*tournament.rounds[-1:], *filter(None, [tournament.draft])]
    used = {pairing.table for paired in latest for pairing in paired.pairings if pairing.table}
    needed = math.ceil((len(tournament.players) - len(withdrawn(tournament))) / tournament.plan.table_size)
    free = (table for table in count(tournament.plan.first_table) if table not in taken)
    return sorted((used - taken).union(islice(free, needed)))


def _give_tables(tournament: Tournament, paired: Round, pairings: Iterable[Pairing], taken: set[int]) -> None:
    used, gone = taken | {pairing.table for pairing in paired.pairings}, withdrawn(tournament)
    free = (number for number in count(tournament.plan.first_table) if number not in used)
    for pairing in pairings:
        if pairing.table is None and len(set(pairing.players) - gone) > 1:
            pairing.table = next(free)


def draft(
    tournament: Tournament, results: Results, taken: set[int], matcher: Matcher, through: Collection[int] = ()
) -> Round:
    """Pair the next round for the organiser's eyes only.

    `taken` has the tables of other tournaments, and `through` those who go on from a tie at the cut.
    """
    _check_over(tournament, results)
    state, number = progress(tournament, results), len(tournament.rounds) + 1
    if (holdup := state.holdup) and number > state.main_rounds:
        chosen = set(through).intersection(holdup.players)
        if holdup.reason != "level-at-cut" or not len(chosen) == len(through) == holdup.places:
            raise _refusal(tournament, holdup)
    elif through:
        raise DeskError("not-level", "Nobody is level at the cut.")
    if number > max(state.rounds, 1):
        raise DeskError("all-played", "Every round has been played.")
    if number > max(state.main_rounds, 1):
        paired = _knockout_round(tournament, results, through)
    else:
        paired = _main_round(tournament, results, number == state.main_rounds, matcher)
    _give_tables(tournament, paired, paired.pairings, taken)
    paired.basis, tournament.draft = _basis(tournament, results, paired), paired
    return paired


def the_draft(tournament: Tournament) -> Round:
    if tournament.draft is None:
        raise DeskError("no-draft", "No pairing is waiting to be published.")
    return tournament.draft


def discard(tournament: Tournament) -> None:
    tournament.draft = None


def is_stale(tournament: Tournament, results: Results) -> bool:
    """Whether anything that the draft was made from has changed: a result, a rating, or who is there."""
    paired, gone = the_draft(tournament), withdrawn(tournament)
    now = _basis(tournament, results, paired)
    if paired.bracket:
        holdup = progress(tournament, results).holdup
        return now != paired.basis or (holdup is not None and holdup.reason != "level-at-cut")
    drafted, wanted = paired.seated.union(paired.left_over), set(due(tournament))
    # A round that was undone may have had a table added, whose players are in no basis.
    changed = not paired.basis or any(now.get(player) != digest for player, digest in paired.basis.items())
    return changed or not wanted - gone <= drafted <= wanted


def swap(tournament: Tournament, one: int, other: int, taken: set[int]) -> None:
    """Two players of the draft change places. At one table, that changes who starts."""
    paired, places = the_draft(tournament), {one: other, other: one}
    if not places.keys() <= paired.seated.union(paired.left_over):
        raise DeskError("not-in-round", "Both players must be in this round.")
    for players in (paired.left_over, *(pairing.players for pairing in paired.pairings)):
        players[:] = [places.get(player, player) for player in players]
    paired.bracket = [player if player is None else places.get(player, player) for player in paired.bracket]
    _give_tables(tournament, paired, paired.pairings, taken)


def warnings(tournament: Tournament, results: Results) -> dict[int, list[str]]:
    """By player, where the draft goes against the rules of pairing: by a swap, or because nothing else was left."""
    paired, plan, histories = the_draft(tournament), tournament.plan, _histories(tournament, results)
    found: dict[int, list[str]] = {player: [] for player in histories}
    if paired.bracket:
        return {}
    swiss, allowed = plan.system is System.SWISS, int(plan.system is System.DOUBLE_ROUND_ROBIN)
    for pairing in paired.pairings:
        for seat, player in enumerate(pairing.players):
            if any(histories[player].met[other] > allowed for other in pairing.players):
                found[player].append("rematch")
            if swiss and (plan.table_size, plan.games) == (2, 1) and not histories[player].may(seat == 0):
                found[player].append("same-side")
    for player in paired.left_over:
        if swiss and histories[player].byes:
            found[player].append("second-bye")
    return {player: faults for player, faults in found.items() if faults}


def _seat(pairing: Pairing, number: int) -> None:
    """Another player starts each game. Its match seats only those who came, so that turns and the deal are right."""
    game, turn = pairing.games[number], number % len(pairing.players)
    game.players, game.benched = pairing.players[turn:] + pairing.players[:turn], 0
    if not is_forfeited(game):
        game.players.sort(key=game.absent.__contains__)
        game.benched = len(game.absent)


def add_game(tournament: Tournament, pairing: Pairing) -> Game:
    """One who has withdrawn forfeits it."""
    gone = withdrawn(tournament)
    pairing.games.append(game := Game(pairing.players, absent=[each for each in pairing.players if each in gone]))
    _seat(pairing, len(pairing.games) - 1)
    return game


def add_decider(tournament: Tournament, paired: Round, pairing: Pairing) -> None:
    if not paired.bracket or paired.number != len(tournament.rounds) or len(pairing.games) >= _MOST_GAMES:
        raise DeskError("not-last", "Only a pair of the knock-out round being played can have a deciding game.")
    add_game(tournament, pairing)
    pairing.through = tournament.draft = None


def publish(tournament: Tournament, results: Results, taken: set[int]) -> Round:
    """The caller gives a match to each game that is to be played."""
    paired = the_draft(tournament)
    _check_over(tournament, results)
    if is_stale(tournament, results):
        raise DeskError(
            "stale-draft", "The players or their results have changed since this round was paired. Pair it again."
        )
    for pairing in paired.pairings:
        pairing.table = None if pairing.table in taken else pairing.table
        for _ in range(tournament.plan.games):
            add_game(tournament, pairing)
    _give_tables(tournament, paired, paired.pairings, taken)
    roster.cancel_byes(tournament)
    if not tournament.rounds:
        tournament.starters = len(paired.seated) + len(paired.left_over)
    tournament.rounds.append(paired)
    tournament.draft = None
    return paired


def undo(tournament: Tournament, number: int) -> None:
    """The last round becomes the draft again."""
    paired = tournament.round(number)
    if number != len(tournament.rounds):
        raise DeskError("not-last", "Only the last round can be undone.")
    for pairing in paired.pairings:
        pairing.games, pairing.through = [], None
    tournament.draft = tournament.rounds.pop()


def seat_late(tournament: Tournament, number: int, players: list[int], taken: set[int]) -> Pairing:
    """One more table in the round being played: for a latecomer, against another or whoever was left over."""
    paired, entrants = tournament.round(number), [tournament.player(player) for player in players]
    if number != len(tournament.rounds) or paired.bracket:
        raise DeskError("not-last", "A table can be added only to the round being played, and not to a knock-out.")
    if not 2 <= len(set(players)) == len(players) <= tournament.plan.table_size:
        raise DeskError("table-size", "That is not a table's number of players.")
    if seated := [player.name for player in entrants if player.id in paired.seated]:
        raise DeskError("is-paired", f"{seated[0]} is already paired in this round.", name=seated[0])
    for player in entrants:
        player.status = Attendance.PRESENT
        player.byes.pop(number, None)
    paired.left_over = [player for player in paired.left_over if player not in players]
    paired.pairings.append(pairing := Pairing(players))
    for _ in range(tournament.plan.games):
        add_game(tournament, pairing)
    _give_tables(tournament, paired, [pairing], taken)
    tournament.draft = None
    return pairing


def forfeit(pairing: Pairing, absent: list[int], results: Results, begun: Collection[str] = ()) -> None:
    """Say who has not come, or with nobody, take that back. A game of the pairing that was finished first stands.

    `begun` has the matches whose sides are fixed, since they have moves or a result.
    """
    if not set(absent) <= set(pairing.players):
        raise DeskError("not-in-round", "Only a player of this table can forfeit here.")
    games, pairing.through = list(enumerate(pairing.games)), None
    for number, game in [each for each in games if each[1].absent or each[1].match not in results] or games:
        game.absent = [player for player in pairing.players if player in absent]
        if game.match not in begun:
            _seat(pairing, number)
        elif not is_forfeited(game) and not set(game.players) <= {*game.sides, *game.absent}:
            raise DeskError("begun-without", "That game has begun without this player.")


def make_way(tournament: Tournament, results: Results, busy: set[int]) -> None:
    """Its open games leave the tables at which others are playing, as when it comes back from being put away."""
    for last in tournament.rounds[-1:]:
        playing = (each for each in last.pairings if not is_over(each, results))
        for pairing in (moved := [each for each in playing if each.table in busy]):
            pairing.table = None
        _give_tables(tournament, last, moved, busy)


def move_to(paired: Round, pairing: Pairing, table: int, taken: set[int]) -> None:
    """Whoever had that table gets this pairing's."""
    if table in taken:
        raise DeskError("table-taken", f"Another tournament is playing at table {table}.", n=table)
    for other in paired.pairings:
        if other.table == table:
            other.table = pairing.table
    pairing.table = table


def needing_matches(paired: Round) -> list[Game]:
    return [game for game in paired.games if game.match is None and not is_forfeited(game)]
