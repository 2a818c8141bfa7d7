"""Read a photo, and fetch, correct, confirm or delete the reading."""

import io
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.datastructures import UploadFile

from hivesight_api.edits import Edit, Strict, corrected
from hivesight_api.idempotency import answered
from hivesight_api.needs import Needs
from hivesight_api.responses import Json
from hivesight_api.routes.editions import GivenEdition
from hivesight_api.service import Service, Shared
from hivesight_api.store import readings, sets
from hivesight_api.store.readings import Stored
from hivesight_rules.beerush.difference import SheetChange
from hivesight_rules.codec import judge_again, one_document
from hivesight_rules.errors import BadRequestError, ConflictError
from hivesight_rules.games import GAMES, game_named
from hivesight_rules.hive.difference import MoveVerdict, difference
from hivesight_rules.honeycombs.comb import HouseRule, Mode
from hivesight_rules.options import Options, colour
from hivesight_rules.reading import BeeRushTile, Board, Doubt, HiveTile, HoneycombsTile, RadioactiveBeesTile
from hivesight_vision.photo.decode import MAX_BYTES
from hivesight_vision.photo.draw import draw
from hivesight_vision.pipeline import read_photo

router = APIRouter(tags=["readings"])
NEEDS = Needs(guests=True, body_limits={"POST /v1/readings": MAX_BYTES + 64 * 1024})  # an image, and its form round it
_IN_MEMORY = 2**20  # larger uploads wait on disk


class Reading(BaseModel):
    version_of_schema: int = Field(alias="schema")
    rulings: int = 1
    source: str | None
    game: str
    mode: str | None
    players: int | None
    dealt: int | None
    house_rules: list[str]
    to_move: str | None
    size: tuple[int, int] | None
    boards: list[Board]
    loose: list[HoneycombsTile | HiveTile | RadioactiveBeesTile | BeeRushTile]
    sure: bool
    doubts: list[Doubt]
    notes: list[str]
    timings_ms: dict[str, float]
    edition: dict[str, Any] | None = None


class StoredReading(Reading):
    """With `store=false`, the fields after `edition` are left out."""

    id: str | None = None
    created: str | None = None
    version: int | None = None
    confirmed: bool | None = None
    set: str | None = None
    has_photo: bool | None = None


class Corrections(Strict):
    edits: Annotated[list[Edit], Field(min_length=1, max_length=100)]
    version: Annotated[int | None, Field(description="If given, refuse when the reading has changed since.")] = None


def _names(values: Any) -> Any:
    """A query parameter that names one of `values`, in any letter case."""
    return Query(description=f"One of: {', '.join(values)}.")


Count = Annotated[int | None, Query(ge=1, le=1000)]
SetName = Annotated[str | None, Query(alias="set", description="A learned set.")]
ToMove = Annotated[str | None, Query(description="For Hive: w or b.")]
Limit = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
_RULES = f"Any of: {', '.join(HouseRule)}. Repeat it for more."
HouseRules = Annotated[list[str] | None, Query(description=_RULES)]
DashedHouseRules = Annotated[list[str] | None, Query(alias="house-rule", description="The same as house_rule.")]
_BINARY = {"type": "string", "format": "binary"}
_IMAGE_BODY = {
    "multipart/form-data": {"schema": {"type": "object", "properties": {"image": _BINARY}, "required": ["image"]}},
    "application/octet-stream": {"schema": _BINARY},
}
_JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {"schema": _BINARY}}}}


def _shown(stored: Stored) -> dict[str, Any]:
    return json.loads(stored.document) | {name: value for name, value in vars(stored).items() if name != "document"}


@asynccontextmanager
async def _upload(request: Request) -> AsyncIterator[tuple[IO[bytes], str | None]]:
    """The image and its file name. Any body but a multipart form is the image itself, whatever type it claims."""
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        async with request.form(max_files=4, max_fields=16) as form:
            if not isinstance(image := form.get("image"), UploadFile):
                raise BadRequestError("The form needs a file in the field 'image'.")
            yield image.file, image.filename and image.filename[:255]
    else:
        with SpooledTemporaryFile(_IN_MEMORY) as file:
            async for chunk in request.stream():
                file.write(chunk)
            file.seek(0)
            yield file, None


@router.post("/readings", response_model=StoredReading, openapi_extra={"requestBody": {"content": _IMAGE_BODY}})
async def read_image(
    request: Request,
    service: Shared,
    edition: GivenEdition,
    game: Annotated[str, _names(GAMES)] = "honeycombs",
    mode: Annotated[str, _names(Mode)] = "worker-bee",
    players: Count = None,
    dealt: Count = None,
    house_rule: HouseRules = None,
    dashed_house_rule: DashedHouseRules = None,
    to_move: ToMove = None,
    set_name: SetName = None,
    store: bool = True,
) -> Response:
    """Read a photo, sent as the body or as the multipart field `image`."""
    chosen, options = (
        game_named(game),
        Options.parse(mode, players, dealt, (house_rule or []) + (dashed_house_rule or []), to_move),
    )
    options = replace(options, edition=edition or options.edition)
    service.check_room()

    def work(file: IO[bytes], source: str | None) -> Response:
        taught = None
        if set_name is not None:
            with service.database.reading() as db:
                taught = sets.taught(db, sets.find(db, set_name))
        photo = service.open_photo(file.read())
        reading = read_photo(photo, chosen, options, source, taught)
        if not store:
            return Json(reading.to_dict())
        jpeg = readings.bare_jpeg(photo, reading)
        with service.database.writing() as db:
            set_id = None if set_name is None else sets.find(db, set_name)
            return answered(Json(_shown(readings.add(db, reading, jpeg, set_id, service.photo_cap_mb))))

    async with _upload(request) as (file, source):
        return await service.run(lambda: work(file, source))


@router.post(
    "/score",
    response_model=Reading,
    openapi_extra={"requestBody": {"content": {"application/json": {"schema": {"type": "object"}}}}},
)
async def score_board(
    request: Request,
    service: Shared,
    edition: GivenEdition,
    mode: Annotated[str | None, _names(Mode)] = None,
    players: Count = None,
    dealt: Count = None,
    house_rule: HouseRules = None,
    dashed_house_rule: DashedHouseRules = None,
    to_move: ToMove = None,
) -> Response:
    """Judge a board given as JSON, in the form that `hivesight score` takes. Nothing is stored."""
    body, rules = await request.body(), (house_rule or []) + (dashed_house_rule or []) or None
    options = {"mode": mode, "players": players, "dealt": dealt, "house_rules": rules, "to_move": to_move}
    keys = edition and edition.document
    return await service.run(lambda: Json(judge_again(one_document(body), edition=keys, **options).to_dict()))


@router.get("/readings", response_model=list[StoredReading])
def list_readings(service: Shared, limit: Limit = 20, offset: Offset = 0) -> Response:
    """Stored readings, newest first."""
    with service.database.reading() as db:
        return Json([_shown(stored) for stored in readings.newest(db, limit, offset)])


@router.get("/readings/{id}", response_model=StoredReading)
def get_reading(id: str, service: Shared) -> Response:
    """A stored reading, as last corrected."""
    with service.database.reading() as db:
        return Json(_shown(readings.get(db, id)))


@router.get("/readings/{id}/photo", response_class=Response, responses=_JPEG)
def get_photo(id: str, service: Shared) -> Response:
    """The photo, upright and without metadata. It may be smaller than the reading's `size`."""
    with service.database.reading() as db:
        return Response(readings.jpeg(db, readings.get(db, id)), media_type="image/jpeg")


@router.get("/readings/{id}/picture", response_class=Response, responses=_JPEG)
async def get_picture(id: str, service: Shared) -> Response:
    """The photo with the reading drawn on it."""

    def work() -> Response:
        with service.database.reading() as db:
            stored = readings.get(db, id)
            photo = readings.photo(db, stored)
        draw(photo, stored.reading).save(file := io.BytesIO(), "JPEG", quality=90)
        return Response(file.getvalue(), media_type="image/jpeg")

    return await service.run(work)


@router.get("/readings/{id}/move")
def get_move(id: str, before: str, service: Shared, to_move: ToMove = None) -> MoveVerdict | SheetChange:
    """The Hive move or BeeRush strokes that led from the reading `before` to this one, and their legality."""
    with service.database.reading() as db:
        earlier, later = (readings.get(db, each).reading for each in (before, id))
    return difference(earlier, later, None if to_move is None else colour(to_move))


def _correct(service: Service, reading_id: str, corrections: Corrections) -> Response:
    with service.database.writing() as db:
        stored = readings.get(db, reading_id)
        if corrections.version not in (None, stored.version):
            raise ConflictError("Someone else has corrected this reading. Fetch it again.")
        reading = corrected(stored.reading, corrections.edits, cache(lambda: readings.pyramid(db, stored)))
        return Json(_shown(readings.correct(db, stored, reading)))


@router.patch("/readings/{id}", response_model=StoredReading)
async def correct_reading(id: str, corrections: Corrections, service: Shared) -> Response:
    """Correct tiles and get the new verdict. The reading's set learns from it, and its score sheets follow."""
    return await service.run(lambda: _correct(service, id, corrections))


@router.post("/readings/{id}/undo", response_model=StoredReading)
async def undo_correction(id: str, service: Shared) -> Response:
    """Take back the last correction or confirmation, and what it taught."""

    def work() -> Response:
        with service.database.writing() as db:
            return Json(_shown(readings.undo(db, readings.get(db, id))))

    return await service.run(work)


@router.post("/readings/{id}/confirm", response_model=StoredReading)
async def confirm_reading(id: str, service: Shared, set_name: SetName = None) -> Response:
    """Vouch for every tile. It teaches `set`, which is created if need be, or else the set it was read with."""

    def work() -> Response:
        with service.database.writing() as db:
            set_id = None if set_name is None else sets.ensure(db, set_name)
            return Json(_shown(readings.confirm(db, readings.get(db, id), set_id)))

    return await service.run(work)


@router.delete("/readings/{id}", status_code=204)
def delete_reading(id: str, service: Shared) -> None:
    """Delete a reading and its photo. Its points on score sheets, and what it taught, stay."""
    with service.database.writing() as db:
        readings.delete(db, readings.get(db, id))
