"""A match as the API shows it."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, Field

from hivesight_api.matches import seats
from hivesight_api.matches import store as matches
from hivesight_api.matches.store import Stored
from hivesight_api.store.database import Connection
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match import history
from hivesight_rules.match.match import Match
from hivesight_rules.match.state import Adjustment, Ending, Outcome
from hivesight_rules.violation import Violation
from hivesight_rules.vocabulary import HouseRule, Mode

Details = Annotated[dict[str, Any], Field(description="The game's own fields: see the manual's page on matches.")]


class MatchSummary(BaseModel):
    id: str
    created: str
    cursor: Annotated[int, Field(description="Give it as `before` for the next part of the list.")]
    version: Annotated[int, Field(description="The length of its log. Give it with each write.")]
    game: str
    mode: Mode | None
    name: str
    sides: list[list[str]]
    totals: list[int]
    finished: bool
    winners: list[int]
    table: str | None
    tournament: str | None
    round: Annotated[int | None, Field(description="Of its tournament.")]


class MatchSetup(BaseModel):
    dealt: int | None
    house_rules: list[HouseRule]
    rounds: int
    target: int | None
    first: int
    tournament_rules: bool
    expansions: str
    colours: list[str]
    clockwise: bool
    deck: bool
    edition: Annotated[dict[str, Any] | None, Field(description="Of a game on a printed board.")] = None


class CommonMove(BaseModel):
    id: Annotated[int, Field(description="The number of its entry. A pass has none, and is negative.")]
    number: Annotated[int | None, Field(description="What people call it: the moves that count, from 1.")]
    time: Annotated[float, Field(description="Seconds on the camera's clock.")]
    player: int
    points: int
    violations: list[Violation]
    doubts: list[str]
    doubt_codes: Annotated[list[str], Field(description="One for each of the `doubts`, to translate it by.")]
    provisional: bool
    taken_back: Annotated[bool, Field(description="Struck out, replaced or taken off again: it does not count.")]
    struck: Annotated[bool, Field(description="A person has struck it out.")]


class MatchMove(CommonMove):
    by: Annotated[str, Field(description="`camera`, `photo`, `hand`, or `rules` for a pass.")]
    reading: str | None
    edited: bool
    was: Annotated[dict[str, Any], Field(description="Its corrected fields, as they were first seen or entered.")]
    details: Details


class BoardCell(BaseModel):
    cell: Cell
    height: int = 0
    piece: str | None = None
    edges: list[str] | None = None
    power: str | None = None
    player: Annotated[int | None, Field(description="Whose tile lies there, or who signed it.")] = None
    bee: bool = False
    rings: int = 0
    strokes: Annotated[list[int | None] | None, Field(description="Who drew each side.")] = None
    colour: Annotated[str | None, Field(description="Printed in it.")] = None


@dataclass(frozen=True)
class HistoryLine(history.Line):
    at: Annotated[str | None, Field(description="In UTC. Null for what an earlier version stored.")]


class MatchView(MatchSummary):
    setup: MatchSetup
    due: int | None
    moves: list[MatchMove]
    adjustments: list[Adjustment]
    ending: Ending | None
    alerts: Annotated[list[int], Field(description="The moves to look at, until they are `seen`.")]
    questions: Annotated[list[int], Field(description="The moves from which on the order of play is a guess.")]
    can_undo: bool
    can_redo: bool
    undo: Annotated[HistoryLine | None, Field(description="The act that undo would take back.")]
    redo: Annotated[HistoryLine | None, Field(description="The act that redo would do again.")]
    editable: Annotated[list[str], Field(description="The fields of a move that can be corrected.")]
    photo_options: Annotated[dict[str, Any], Field(description="What every photo of this match is judged by.")]
    board: list[BoardCell]
    details: Details
    choices: Details
    seats: Annotated[list[int], Field(description="The players whose seats a phone has taken.")]


class PhotoUse(BaseModel):
    match: MatchSummary
    players: Annotated[list[int], Field(description="Those whose moves or scores came from the photo, and count.")]


def uses_of(db: Connection, reading_id: str) -> list[PhotoUse]:
    uses = []
    for stored, match in (matches.opened(db, each) for each in sorted(matches.with_photo(db, reading_id))):
        own = (move for move in match.state.standing if not move.implied and match.log[move.id].reading == reading_id)
        uses.append(PhotoUse(match=summary(stored), players=sorted({move.player for move in own})))
    return uses


class Choice(BaseModel):
    moves: Annotated[list[MatchMove], Field(description="Those that the question is about, in this order.")]
    totals: list[int]


class Question(BaseModel):
    choices: Annotated[list[Choice], Field(description="The likeliest first, which is how the match stands.")]


def question(db: Connection, stored: Stored, match: Match, number: int) -> Question:
    photos, choices = set(matches.photos(db, stored.id)), []
    for answer in match.answers(number):
        then = match.after(answer)
        moves = [move for move in history.told_moves(then, photos) if 0 <= move["id"] - number < len(answer)]
        choices.append({"moves": moves, "totals": then.state.totals})
    return Question.model_validate({"choices": choices})


def _summary(stored: Stored, outcome: Outcome) -> dict[str, Any]:
    return vars(stored) | vars(outcome) | {"game": stored.setup["game"]}


def summary(stored: Stored) -> MatchSummary:
    return MatchSummary(**_summary(stored, stored.outcome))


def timed(db: Connection, match_id: str, line: history.Line) -> HistoryLine:
    return HistoryLine(**vars(line), at=matches.time_of(db, match_id, line.number))


def view(db: Connection, stored: Stored, match: Match) -> MatchView:
    state, setup, record = match.state, match.setup, match.record
    undo, redo = (None if act is None else history.line_of(match, act) for act in (match.undoable, match.redoable))
    shown = {
        "setup": vars(setup) | setup.as_json(),
        "moves": history.told_moves(match, set(matches.photos(db, stored.id))),
        "alerts": match.alerts,
        "questions": match.questions,
        "can_undo": undo is not None,
        "can_redo": redo is not None,
        "undo": undo and timed(db, stored.id, undo),
        "redo": redo and timed(db, stored.id, redo),
        "editable": list(record.editable),
        "photo_options": {"game": setup.game} | record.photo_options(setup),
        "board": record.board(match),
        "choices": record.choices(match),
        "seats": seats.taken(db, stored.id),
    }
    return MatchView.model_validate(vars(state) | _summary(stored, match.outcome) | shown)
