"""A round's life: drafted, changed by hand, published and perhaps undone."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from hivesight_rules.pairing.groups import groups
from hivesight_rules.pairing.history import History, in_starting_order
from hivesight_rules.pairing.knockout import bracket
from hivesight_rules.pairing.matching import Matcher
from hivesight_rules.pairing.round_robin import round_robin_pairs
from hivesight_rules.pairing.swiss import swiss_pairs
from hivesight_rules.tournaments.model import Attendance, DeskError, Game, Pairing, Results, Round, System, Tournament
from hivesight_rules.tournaments.progress import debts, due, has_schedule, progress, withdrawn
from hivesight_rules.tournaments.scores import cards_of, is_forfeited, is_over
from hivesight_rules.tournaments.standings import going_through, main_order

_MOST_GAMES = 20  # of one pair, with those that decide it


def _histories(tournament: Tournament, results: Results) -> dict[int, History]:
    return {
        player: History.of(player, card) for player, card in cards_of(tournament, tournament.rounds, results).items()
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


def _knockout_round(tournament: Tournament, results: Results) -> Round:
    if tournament.rounds[-1].bracket:
        places = going_through(tournament, tournament.rounds[-1], results)
    else:
        present = {player.id for player in tournament.players if player.status is Attendance.PRESENT}
        order = [player for player in main_order(tournament, results) if player in present]
        if len(order) < 2:
            raise DeskError("few-players", "Too few players are checked in for this round.")
        tournament.seeds = order[: tournament.plan.knockout]
        places = bracket(tournament.seeds)
    histories, paired = _histories(tournament, results), Round(len(tournament.rounds) + 1, [], bracket=places)
    for pair in zip(places[::2], places[1::2], strict=True):
        players = sorted((player for player in pair if player is not None), key=tournament.seeds.index)
        if len(players) == 2:
            paired.pairings.append(Pairing(in_starting_order(histories[players[0]], histories[players[1]], 0)))
        else:
            paired.left_over += players
    return paired


def _check_over(tournament: Tournament, results: Results) -> None:
    """Only the last round must be: an earlier game that is reopened for a dispute holds nobody up."""
    if tournament.rounds and not is_over(tournament.rounds[-1], results):
        raise DeskError("round-open", "The round is still being played. End its games first.")


def _give_tables(tournament: Tournament, paired: Round, pairings: Iterable[Pairing], taken: set[int]) -> None:
    used, gone = taken | {pairing.table for pairing in paired.pairings}, withdrawn(tournament)
    free = (number for number in count(tournament.plan.first_table) if number not in used)
    for pairing in pairings:
        if pairing.table is None and len(set(pairing.players) - gone) > 1:
            pairing.table = next(free)


def draft(tournament: Tournament, results: Results, taken: set[int], matcher: Matcher) -> Round:
    """Pair the next round for the organiser's eyes only. `taken` has the tables of other tournaments."""
    _check_over(tournament, results)
    state, number = progress(tournament, results), len(tournament.rounds) + 1
    if number > max(state.rounds, 1):
        raise DeskError("all-played", "Every round has been played.")
    if number > max(state.main_rounds, 1):
        paired = _knockout_round(tournament, results)
    else:
        paired = _main_round(tournament, results, number == state.main_rounds, matcher)
    _give_tables(tournament, paired, paired.pairings, taken)
    tournament.draft = paired
    return paired


def the_draft(tournament: Tournament) -> Round:
    if tournament.draft is None:
        raise DeskError("no-draft", "No pairing is waiting to be published.")
    return tournament.draft


def is_stale(tournament: Tournament) -> bool:
    """Whether someone has come, gone or asked for a bye since the draft was made."""
    paired, gone = the_draft(tournament), withdrawn(tournament)
    if paired.bracket:
        return paired.number == len(tournament.main_rounds) + 1 and bool(gone.intersection(paired.bracket))
    drafted, wanted = paired.seated.union(paired.left_over), set(due(tournament))
    return not wanted - gone <= drafted <= wanted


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


def add_game(tournament: Tournament, pairing: Pairing) -> Game:
    """Another player starts each game. One who has withdrawn forfeits it."""
    turn = len(pairing.games) % len(pairing.players)
    players, gone = pairing.players[turn:] + pairing.players[:turn], withdrawn(tournament)
    pairing.games.append(game := Game(players, absent=[player for player in players if player in gone]))
    return game


def add_decider(tournament: Tournament, paired: Round, pairing: Pairing) -> None:
    if not paired.bracket or paired.number != len(tournament.rounds) or len(pairing.games) >= _MOST_GAMES:
        raise DeskError("not-last", "Only a pair of the knock-out round being played can have a deciding game.")
    add_game(tournament, pairing)
    tournament.draft = None


def publish(tournament: Tournament, results: Results, taken: set[int]) -> Round:
    """The caller gives a match to each game that is to be played."""
    paired = the_draft(tournament)
    _check_over(tournament, results)
    if is_stale(tournament):
        raise DeskError("stale-draft", "The players have changed since this round was paired. Pair it again.")
    for pairing in paired.pairings:
        pairing.table = None if pairing.table in taken else pairing.table
        for _ in range(tournament.plan.games):
            add_game(tournament, pairing)
    _give_tables(tournament, paired, paired.pairings, taken)
    tournament.rounds.append(paired)
    tournament.draft = None
    return paired


def undo(tournament: Tournament, number: int) -> list[Game]:
    """The last round becomes the draft again. Returns the games that it had."""
    paired = tournament.round(number)
    if number != len(tournament.rounds):
        raise DeskError("not-last", "Only the last round can be undone.")
    games = paired.games
    for pairing in paired.pairings:
        pairing.games = []
    tournament.draft = tournament.rounds.pop()
    return games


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


def forfeit(pairing: Pairing, absent: list[int], results: Results) -> None:
    """Say who has not come, or with nobody, take that back. A game of the pairing that was finished first stands."""
    if not set(absent) <= set(pairing.players):
        raise DeskError("not-in-round", "Only a player of this table can forfeit here.")
    open_games = [game for game in pairing.games if game.absent or game.match not in results]
    for game in open_games or pairing.games:
        game.absent = [player for player in pairing.players if player in absent]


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
