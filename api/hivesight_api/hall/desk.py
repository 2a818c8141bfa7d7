"""What the desk does to a tournament that also touches its matches. All of it runs within the caller's transaction."""

from hivesight_api.store import matches, seating
from hivesight_api.store.database import Connection
from hivesight_api.store.matches import Json
from hivesight_api.store.tournaments import Stored
from hivesight_rules.match.log import Entry
from hivesight_rules.match.match import Match
from hivesight_rules.tournaments import rounds
from hivesight_rules.tournaments.model import Attendance, DeskError, Game, Pairing, Player, Round
from hivesight_rules.tournaments.scores import is_forfeited

AT_TABLE: Entry = {"by": "table"}  # marks what players enter through their table's code


def _side(player: Player) -> list[str]:
    return (
        list(player.members)
        if len(player.members) == 2 and " & ".join(player.members) == player.name
        else [player.name]
    )


def _sides(stored: Stored, players: list[int]) -> Json:
    entrants = [stored.tournament.player(player) for player in players]
    names = [player.name for player in entrants]
    return {"players": len(players), "entrants": players, "names": names, "sides": list(map(_side, entrants))}


def _present_first(game: Game) -> list[int]:
    """A match seats only those who came, so that turns and the deal are right. Returns them."""
    game.players.sort(key=game.absent.__contains__)
    return [player for player in game.players if player not in game.absent]


def give_matches(db: Connection, stored: Stored, paired: Round) -> None:
    for game in rounds.needing_matches(paired):
        game.match = matches.create(
            db, stored.rules | _sides(stored, _present_first(game)), stored.id, paired.number
        ).id


def publish(db: Connection, stored: Stored, taken: set[int]) -> None:
    give_matches(db, stored, rounds.publish(stored.tournament, stored.results, taken))


def undo_round(db: Connection, stored: Stored, number: int) -> None:
    """A game that has moves is kept, as a match of its own."""
    for game in rounds.undo(stored.tournament, number):
        if game.match and matches.load(db, match := stored.matches[game.match]).state.moves:
            seating.close(db, match)
            db.execute("UPDATE matches SET tournament_id = NULL, round = NULL WHERE id = ?", [match.id])
        elif game.match:
            matches.delete(db, stored.matches[game.match])


def _reseat(db: Connection, stored: Stored, match_id: str, match: Match, players: list[int]) -> None:
    """It is no act of a person within the match, so no undo there takes it back."""
    fields = _sides(stored, players)
    if fields["sides"] != list(map(list, match.setup.sides)):
        matches.append(db, match_id, match, [{"kind": "setup", "fields": fields, "was": {"sides": match.setup.sides}}])


def rename_in_matches(db: Connection, stored: Stored, player: int) -> None:
    for _, _, game in stored.tournament.games():
        if game.match and player in game.players:
            match = matches.load(db, stored.matches[game.match])
            _reseat(db, stored, game.match, match, game.players[: len(match.setup.sides)])


def _note_forfeit(db: Connection, match_id: str, match: Match, game: Game) -> Match:
    """The tournament goes by `absent`. The match is ended too, so that its own record and exports agree."""
    if (ending := match.state.ending) and match.log[ending.id].get("forfeit"):
        match = matches.append(db, match_id, match, match.edit(ending.id, {"struck": True}))
    came = [side for side, player in enumerate(game.players[: len(match.setup.sides)]) if player not in game.absent]
    if is_forfeited(game) and came:
        match = matches.append(db, match_id, match, as_one_act(match, match.end(came), {"forfeit": True}))
    return match


def forfeit(db: Connection, stored: Stored, paired: Round, pairing: Pairing, absent: list[int], withdraw: bool) -> None:
    rounds.forfeit(pairing, absent, stored.results)
    for game in pairing.games:
        if not game.match:
            continue
        match = _note_forfeit(db, game.match, matches.load(db, stored.matches[game.match]), game)
        if not is_forfeited(game):
            if not match.state.moves and not match.state.finished:
                _reseat(db, stored, game.match, match, _present_first(game))
            elif set(game.players[len(match.setup.sides) :]) - set(game.absent):
                raise DeskError("begun-without", "That game has begun without this player.")
    give_matches(db, stored, paired)
    for player in absent if withdraw else ():
        stored.tournament.player(player).status = Attendance.WITHDRAWN


def match_of(stored: Stored, pairing: Pairing, number: int) -> tuple[Game, matches.Stored]:
    if number >= len(pairing.games):
        raise DeskError("no-such-game", "This table has no such game.")
    if is_forfeited(game := pairing.games[number]) or not game.match:
        raise DeskError("forfeited", "This game is forfeited. Take that back first.")
    return game, stored.matches[game.match]


def as_one_act(match: Match, entries: list[Entry], marks: Entry) -> list[Entry]:
    return [entry | marks | ({"with": match.version} if at else {}) for at, entry in enumerate(entries)]


def result_entries(game: Game, match: Match, winners: list[int] | None, totals: list[int] | None) -> list[Entry]:
    """`winners` are players' ids. Typed totals become points added by hand, so that the record shows them as such."""
    present = [player for player in game.players[: len(match.state.totals)] if player not in game.absent]
    if not set(winners or ()) <= set(present):
        raise DeskError("not-in-round", "Only a player of this table can win here.")
    if totals is not None and len(totals) != len(game.players):
        raise DeskError("table-size", "Give a total for each player of the table.")
    typed = list(zip(totals or match.state.totals, match.state.totals, strict=False))
    entries = [
        entry
        for side, (new, old) in enumerate(typed)
        if new != old
        for entry in match.adjust(side, new - old, "Final score")
    ]
    # Without named winners, the totals go on deciding it when they are corrected. A no-show's 0 must not, though.
    if winners is None and totals and (len(present) < len(typed) or match.state.finished):
        best = max(totals[game.players.index(player)] for player in present)
        winners = [player for player in present if totals[game.players.index(player)] == best]
    return entries + match.end([game.players.index(player) for player in winners or ()])


def taking_back(match: Match, only: Entry | None = None) -> list[Entry]:
    """The entries that take back the last result or photo. With `only`, it must bear those marks."""
    last, ending = match.undoable, match.state.ending
    ended_last = ending is None or match.log[ending.id].get("with", ending.id) == last
    number = last if ended_last or ending is None else ending.id
    if only and (number is None or not only.items() <= match.log[number].items()):
        raise DeskError("ask-the-desk", "This result was not entered at the table. Ask the desk to change it.")
    if number is None or (ending is None and "by" not in match.log[number]):
        raise DeskError("ended-by-moves", "The game's own moves ended it. Correct those, or name another winner.")
    return match.undo() if ended_last else match.edit(number, {"struck": True})
