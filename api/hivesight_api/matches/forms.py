"""What a request may say about a match."""

import dataclasses
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints, TypeAdapter, ValidationError

from hivesight_api.http.forms import Form, invalid, refuse_unknown
from hivesight_rules import bounds
from hivesight_rules.errors import BadRequestError
from hivesight_rules.games import USUAL
from hivesight_rules.match.match import MOST_POINTS, Match
from hivesight_rules.vocabulary import MOST_RINGS, HouseRule, Mode, Power, Symbol, Turn

_MOST_SIDES = 6

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Side = Annotated[list[Name], Field(min_length=1, max_length=2, description="A player, or a team of two.")]
Player = Annotated[int, Field(ge=0, lt=_MOST_SIDES, description="From 0, in the order of the sides.")]
Points = Annotated[int, Field(ge=-MOST_POINTS, le=MOST_POINTS)]
Small = Annotated[int, Field(ge=-1000, le=1000)]


def _bounded(edition: dict[str, Any]) -> dict[str, Any]:
    """Checked as it comes, since pydantic fails on writing out what is nested too deeply."""
    bounds.check(edition, "The edition")
    return edition


EditionKeys = Annotated[dict[str, Any], AfterValidator(_bounded)]


class _Agreed(Form):
    dealt: Annotated[int | None, Field(ge=1, le=1000, description="By default the rulebook's deal.")] = None
    house_rules: Annotated[list[HouseRule], Field(max_length=len(HouseRule), default_factory=list)]
    edition: Annotated[EditionKeys | None, Field(description="Of a printed game: see /editions.")] = None
    deck: Annotated[bool, Field(description="In BeeRush: the phones are the deck.")] = False


class Rules(_Agreed):
    """Of the games at a table, or in a tournament."""

    game: Annotated[str, Field(max_length=40)] = USUAL
    mode: Mode = Mode.BIG


class SetupChange(_Agreed):
    """Only the fields that are given change."""

    name: Annotated[str, Field(max_length=100)] = ""
    sides: Annotated[list[Side], Field(max_length=_MOST_SIDES, default_factory=list)]
    mode: Mode = Mode.WORKER_BEE
    rounds: Annotated[int, Field(ge=1, le=500, description="Of Worker Bee.")] = 3
    target: Annotated[int | None, Field(ge=1, le=MOST_POINTS, description="Play Worker Bee to this score.")] = None
    first: Annotated[Player, Field(description="The player whom the camera saw first.")] = 0
    tournament_rules: Annotated[bool, Field(description="Of Hive.")] = False
    expansions: Annotated[str, Field(pattern="^M?L?P?$", description="Of Hive, beside those that come into play.")] = ""
    colours: Annotated[list[Name], Field(max_length=_MOST_SIDES, default_factory=list, description="By side.")]
    clockwise: Annotated[bool, Field(description="The direction of play in BeeRush.")] = True


class NewMatch(SetupChange):
    game: Annotated[str, Field(max_length=40)] = USUAL
    follows: Annotated[
        str | None,
        Field(
            max_length=40, description="The match that it plays again. While such a one is under way, it is the answer."
        ),
    ] = None


class NewPhoto(Form):
    """A stored reading, and what the photo alone cannot tell."""

    reading: Annotated[str, Field(max_length=40)]
    player: Annotated[Player | None, Field(description="Who moved, or whose comb it is.")] = None
    board: Annotated[int, Field(ge=0, le=1000)] = 0
    owners: Annotated[
        tuple[Player | None, ...],
        Field(max_length=100, description="Whose each comb is, or in Radioactive Bees each colour of the `awards`."),
    ] = ()
    round: Small | None = None
    cell: Annotated[tuple[Small, Small] | None, Field(description="In `big`, the tile that was laid.")] = None
    turn: Turn | None = None
    position: Annotated[bool, Field(description="It shows how play stands, or a round's end, and no move.")] = False


class Correction(Form):
    """Only the fields that are given change, and null gives one back to the rules."""

    player: Player | None = None
    points: Points | None = None
    turn: Annotated[Turn | Annotated[int, Field(ge=0, le=5)] | None, Field(description="Its kind, or a tile's.")] = None
    round: Small | None = None
    edges: Annotated[list[Symbol], Field(min_length=6, max_length=6)] | None = None
    power: Power | Literal["none"] | None = None
    uhp: Annotated[str, Field(max_length=40, description="For Hive, the move as it was really made.")] | None = None
    shape: Annotated[str, Field(max_length=20)] | None = None
    rings: Annotated[int, Field(ge=0, le=MOST_RINGS)] | None = None
    cell: tuple[Small, Small] | None = None
    reason: Annotated[str, Field(max_length=200, description="Of points added by hand.")] | None = None
    winners: Annotated[list[Player], Field(max_length=_MOST_SIDES, description="Of an ending.")] | None = None
    struck: Annotated[bool | None, Field(description="True strikes it out, and false restores it.")] = None
    seen: Annotated[bool | None, Field(description="Takes it off the list of alerts.")] = None
    reset: Annotated[bool, Field(description="Gives every field back to the rules.")] = False


class Answer(Form):
    choice: Annotated[Small, Field(description="Its place among the question's `choices`, from 0.")]


class NewAdjustment(Form):
    player: Player
    points: Points
    reason: Annotated[str, Field(max_length=200)] = ""


class NewEnding(Form):
    winners: Annotated[
        list[Player] | None,
        Field(max_length=_MOST_SIDES, description="By default as it stands. An empty list takes an overruling back."),
    ] = None


def move_of(match: Match, fields: object) -> object:
    """A typed or tapped move, in the form that the match's game takes."""
    kind = match.record.move_type
    if isinstance(fields, dict):
        refuse_unknown(fields, [each.name for each in dataclasses.fields(kind)], "field")
    bounds.check(fields, "The move")
    try:
        return TypeAdapter[object](kind).validate_python(fields)
    except ValidationError as error:
        raise BadRequestError(invalid(error.errors())) from None
