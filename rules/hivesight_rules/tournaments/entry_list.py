"""Reads a list of players, as it is pasted or as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from statistics import mean

from hivesight_rules.tournaments.model import DeskError, Entrant
from hivesight_rules.tournaments.roster import LONGEST_NAME, MOST_PLAYERS, name_key, tidy

_SEPARATORS = "\t;|,"  # a comma last, since names and numbers hold commas too
_HEADER_WITHIN = 30  # rows: titles and notes may stand above it
# What a column holds, by its heading, in the languages of the page and a few more.
_HEADINGS = {
    "name": "name, names, full name, player, players, player name, participant, participants, entrant, nickname, "
    "username, member, nom, nom complet, nom prénom, joueur, joueurs, pseudo, nome, nome completo, nome e cognome, "
    "giocatore, giocatori, jogador, jogadores, participante, partecipante, nombre, jugador, spieler, имя, фио, "
    "игрок, игроки, участник, участники, your name",
    "first": "first name, first, given name, forename, prénom, primeiro nome, vorname",
    "last": "last name, last, surname, family name, nom de famille, cognome, sobrenome, apelido, apellido, nachname, "
    "фамилия",
    "team": "team, teams, team name, équipe, squadra, equipa, equipo, команда",
    "rating": "rating, ratings, elo, rtg, classement, punteggio, classificação, pontuação, wertung, рейтинг, эло",
}
_UNRATED = {"", "na", "nr", "none", "null", "nan", "unrated", "unr", "nc", "new", "нет"}
_FOOTERS = {"total", "totals", "sum", "average", "totale", "moyenne", "media", "итого", "всего"}
_NUMBERED = re.compile(r"^(?:\d{1,3}[.)]|[-*•])\s+")
_GUARDED = re.compile(r"^'(?=[-=+@])")  # how a spreadsheet is told that a cell is no formula


def _plain(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text.casefold())))


_KINDS = {_plain(word): kind for kind, words in _HEADINGS.items() for word in words.split(", ")}


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


Columns = dict[str, list[int]]


def _rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [_GUARDED.sub("", tidy(cell)) for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise DeskError("not-a-list", "That is no list of players. Save it as CSV, or paste the names.") from error
    return [row for row in rows if "".join(row.cells).strip(_SEPARATORS) and not re.match(r"sep=.?$|# \S|```", row[0])]


def _kind(heading: str) -> str | None:
    if _plain(heading) in _KINDS:
        return _KINDS[_plain(heading)]
    words = {_KINDS.get(_plain(word)) for word in re.split(r"[\W_]+", heading)}
    return "rating" if "rating" in words else _KINDS.get(_plain(heading.partition("(")[0]))


def _header(row: _Row) -> Columns | None:
    columns = Columns()
    for column, heading in enumerate(row.cells):
        if kind := _kind(heading):
            columns.setdefault(kind, []).append(column)
    # "Player 1" heads a column only beside "Player 2" or "Team". Alone, it is somebody's name.
    named = [row[column] for kind, found in columns.items() if kind != "rating" for column in found]
    if not named or any(_number(cell) is not None for cell in row.cells):
        return None
    return columns if any(not re.search(r"\d", cell) for cell in named) or _counts_up(named) else None


def _counts_up(headings: list[str]) -> bool:
    return len(headings) > 1 and len(set(map(_plain, headings))) == 1


def _number(cell: str) -> float | None:
    """1500, 1 500, 1,500 and 1.500 are one rating: none is given to three decimals."""
    digits = re.sub(r"(?<=\d)[ ,.'\u2019](?=\d{3}(?![\deE]))", "", unicodedata.normalize("NFKC", cell)).replace(
        ",", "."
    )
    return float(digits) if re.fullmatch(r"[-+]?\d{1,6}(\.\d*)?([eE]\+?0?[0-5])?", digits) else None


def _rating(row: _Row, columns: Columns) -> float | None:
    cell = row[columns["rating"][0]] if "rating" in columns else ""
    if (rating := _number(cell.rstrip("?*"))) is None and (_plain(cell) not in _UNRATED or re.search(r"\d", cell)):
        raise DeskError(
            "bad-rating", f"Line {row.line}: the rating {cell[:20]!r} is no number.", line=row.line, cell=cell[:20]
        )
    return rating


def _names(row: _Row, columns: Columns) -> list[str]:
    name, first, last = ([row[column] for column in columns.get(kind, ())] for kind in ("name", "first", "last"))
    if not (first or last) or (name and first and last):
        return [each for each in name if each]
    # Beside a first name, "Nom" is the last name. Beside a last name, "Nome" is the first.
    whole = " ".join(filter(None, [*(first or name)[:1], *(last or name)[:1]]))
    return [whole] if whole else []


def _under_header(rows: list[_Row], columns: Columns, teams: bool) -> list[Entrant]:
    entrants, squads = [], dict[str, list[Entrant]]()
    for row in rows:
        names, team = _names(row, columns), row[columns["team"][0]] if "team" in columns else ""
        if _header(row) == columns or not (names or team):
            continue
        rating = _rating(row, columns)
        if teams and team:
            squads.setdefault(name_key(team), []).append(Entrant(team, rating, tuple(names)))
        elif teams and len(names) > 1:
            entrants.append(Entrant(" & ".join(names), rating, tuple(names)))
        else:
            entrants.append(Entrant(names[0] if names else team, rating))
    for squad in squads.values():
        ratings = [each.rating for each in squad if each.rating is not None]
        members = tuple(name for each in squad for name in each.members)
        entrants.append(Entrant(squad[0].name, mean(ratings) if ratings else None, members))
    return entrants


def _bare(rows: list[_Row], joint: str) -> list[Entrant]:
    """With no header, a row's words are the name, and a number after them is the rating."""
    words = [[cell for cell in row.cells if _number(cell) is None and re.search(r"[^-\u2013?]", cell)] for row in rows]
    if len(rows) == 1 and len(words[0]) == len(rows[0].cells) > 2:
        return [Entrant(name) for name in words[0]]
    firsts = [cells[0] for cells in words if len(cells) > 1]
    # Single words in the first column are half a name. After whole names comes a club or a town.
    halves = 2 * sum(" " not in first for first in firsts) > len(firsts)
    seconds = [cells[1] for cells in words if len(cells) > 1]
    halves = halves and not any("@" in second or _plain(second) in _UNRATED for second in seconds)
    entrants = []
    for row, cells in zip(rows, words, strict=True):
        start = row.cells.index(cells[0]) if cells else 0
        numbers = [number for cell in row.cells[start + 1 :] if (number := _number(cell)) is not None]
        before = [number for cell in row.cells[:start] if (number := _number(cell) or 0) > MOST_PLAYERS]
        name, rating = _NUMBERED.sub("", joint.join(cells[: 1 + halves]) or row[0]), [*numbers, *before, None][0]
        if rating is None and (typed := re.fullmatch(r"(.*\S) \(?(\d{4}|(?<=\()\d{3})\)?", name)):
            name, rating = typed[1], float(typed[2])
        entrants.append(Entrant(name, rating))
    return entrants


def _with_members(team: Entrant) -> Entrant:
    members = tuple(re.split(r" ?[&+/] ?", team.name))
    return team if team.members or len(members) < 2 or not all(members) else Entrant(team.name, team.rating, members)


def _read(text: str, teams: bool) -> list[Entrant]:
    tables = {separator: _rows(text, separator) for separator in _SEPARATORS}
    headers = [
        (len(found), sum(map(bool, row.cells)), -at, separator, found)
        for separator, rows in tables.items()
        for at, row in enumerate(rows[:_HEADER_WITHIN])
        if (found := _header(row))
    ]
    if headers:
        _, _, at, separator, columns = max(headers, key=lambda header: header[:3])
        if len(tables[separator][-at].cells) == 1:  # one column: a comma in it is part of a name
            separator = "\t"
        return _under_header(tables[separator][1 - at :], columns, teams)
    separator = next((each for each, rows in tables.items() if any(len(row.cells) > 1 for row in rows)), "\t")
    if any(_KINDS.get(_plain(cell)) == "rating" for row in tables[separator][:1] for cell in row.cells if row[1]):
        raise DeskError("no-name-column", "No column of that list is headed Name. Give the names that heading.")
    return _bare(tables[separator], ", " if separator == "," and ", " in text else " ")


def read_entry_list(text: str, teams: bool = False) -> list[Entrant]:
    """With `teams`, rows that name one team are its members, and so are the two halves of "Ann & Bo"."""
    entrants = _read(text, teams)
    if entrants and _plain(entrants[-1].name) in _FOOTERS:
        entrants.pop()
    if "\0" in text or not entrants:
        raise DeskError("not-a-list", "That is no list of players. Save it as CSV, or paste the names.")
    if len(entrants) > MOST_PLAYERS:
        raise DeskError("many-players", f"A tournament has at most {MOST_PLAYERS} players.", most=MOST_PLAYERS)
    if long := next((each.name for each in entrants if len(each.name) > LONGEST_NAME), None):
        raise DeskError("long-name", f"{long[:30]}… is longer than {LONGEST_NAME} letters.", name=long[:30])
    return [_with_members(each) for each in entrants] if teams else entrants
