"""Who is in a tournament: entering, renaming and removing players, and their byes."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hivesight_rules.errors import BadRequestError
from hivesight_rules.tournaments.model import Attendance, Bye, DeskError, Entrant, Player, Tournament

MOST_PLAYERS, LONGEST_NAME = 512, 60
# Marks that set the direction of text, and would reorder whatever is printed after the name.
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF])
_LOOKALIKES = str.maketrans("\u2018\u2019\u02bc`\u2010\u2011\u2013", "''''---")


def tidy(name: str) -> str:
    words = " ".join(unicodedata.normalize("NFC", name).translate(_DIRECTION_MARKS).split())
    return "".join(letter for letter in words if unicodedata.category(letter) not in ("Cc", "Cs"))


def name_key(name: str) -> str:
    """Equal for two ways to write one name: in another case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).translate(_LOOKALIKES)
    return "".join(letter for letter in folded if unicodedata.category(letter)[0] not in "CZ")


def duplicates(names: Iterable[str]) -> list[str]:
    """Each name that repeats an earlier one."""
    seen, repeated = Counter[str](), []
    for name in names:
        seen[key := name_key(name)] += 1
        if seen[key] == 2:
            repeated.append(name)
    return repeated


def _check(others: Sequence[Player], new: Sequence[Entrant]) -> None:
    for name in (name for each in new for name in (each.name, *each.members)):
        if not name_key(name):
            raise DeskError("no-name", "A player needs a name.")
        if len(name) > LONGEST_NAME:
            raise DeskError("long-name", f"{name[:30]}… is longer than {LONGEST_NAME} letters.", name=name[:30])
    everyone: list[Player | Entrant] = [*others, *new]
    names = [name for each in everyone for name in {name_key(n): n for n in (each.name, *each.members)}.values()]
    # Those already in may clash among themselves, if they were stored when fewer spellings counted as one.
    wanted = {name_key(name) for each in new for name in (each.name, *each.members)}
    if twice := [name for name in duplicates(names) if name_key(name) in wanted][:10]:
        raise DeskError("duplicate", f"Two players have the same name: {', '.join(twice)}.", name=", ".join(twice))


def _tidied(entrant: Entrant) -> Entrant:
    return Entrant(tidy(entrant.name), entrant.rating, tuple(map(tidy, entrant.members)))


def enter(tournament: Tournament, entrants: Sequence[Entrant], status: Attendance = Attendance.PRESENT) -> None:
    """All of them, or none. A latecomer plays from the next round to be paired."""
    if len(tournament.players) + len(entrants) > MOST_PLAYERS:
        raise DeskError("many-players", f"A tournament has at most {MOST_PLAYERS} players.", most=MOST_PLAYERS)
    _check(tournament.players, new := [_tidied(each) for each in entrants])
    for each in new:
        tournament.players.append(Player(tournament.entered, each.name, each.rating, each.members, status))
        tournament.entered += 1


def rewrite(tournament: Tournament, player: Player, entrant: Entrant) -> None:
    new = _tidied(entrant)
    if (new.name, new.members) != (player.name, player.members):
        _check([other for other in tournament.players if other is not player], [new])
    player.name, player.rating, player.members = new.name, new.rating, new.members


def remove(tournament: Tournament, player: Player) -> None:
    if any(player.id in each.seated or player.id in each.left_over for each in tournament.rounds):
        raise DeskError("has-played", f"{player.name} has been paired. Withdraw them instead.", name=player.name)
    tournament.players.remove(player)
    draft = tournament.draft
    if draft and (player.id in draft.seated or player.id in draft.left_over):
        tournament.draft = None


def set_bye(tournament: Tournament, player: Player, number: int, bye: Bye | None) -> None:
    """For a round to come, or for one that the player missed."""
    if number <= len(tournament.rounds) and player.id in tournament.round(number).seated:
        message = f"{player.name} is paired in that round. Enter a forfeit, or undo the round."
        raise DeskError("is-paired", message, name=player.name)
    if bye is None:
        player.byes.pop(number, None)
    else:
        player.byes[number] = bye


def cancel_byes(tournament: Tournament) -> None:
    """Those that withdrawn players had booked for rounds to come."""
    for player in tournament.players:
        if player.status is Attendance.WITHDRAWN:
            player.byes = {number: bye for number, bye in player.byes.items() if number <= len(tournament.rounds)}


def set_status(tournament: Tournament, player: Player, status: Attendance) -> None:
    player.status = status
    cancel_byes(tournament)


def change(tournament: Tournament, player: Player, given: Mapping[str, Any]) -> None:
    """Of its `name`, `rating`, `members`, `byes` and `status`, those that are given. Only a rating can be None."""
    if Bye.ODD in (byes := given.get("byes") or {}).values():
        raise BadRequestError("Only a pairing gives the bye `odd`. Give `half`, `zero` or `full`.")
    members = player.members if given.get("members") is None else tuple(given["members"])
    rewrite(tournament, player, Entrant(given.get("name") or player.name, given.get("rating", player.rating), members))
    for number, bye in byes.items():
        set_bye(tournament, player, number, bye)
    set_status(tournament, player, given.get("status") or player.status)


def check_in(tournament: Tournament) -> None:
    """All who are still expected."""
    for player in tournament.players:
        if player.status is Attendance.EXPECTED:
            player.status = Attendance.PRESENT
