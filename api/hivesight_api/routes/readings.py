"""Read a photo, and fetch, correct, confirm or delete the reading."""

import io
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any, get_type_hints

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field, create_model
from starlette.datastructures import UploadFile

from hivesight_api.edits import Edit, Strict, corrected
from hivesight_api.idempotency import answered
from hivesight_api.needs import Needs
from hivesight_api.responses import Json
from hivesight_api.routes.editions import GivenEdition
from hivesight_api.service import Service, Shared
from hivesight_api.store import readings, sets
from hivesight_api.store.database import Connection
from hivesight_api.store.readings import Stored
from hivesight_rules.beerush.difference import SheetChange
from hivesight_rules.codec import judge_again, one_document
from hivesight_rules.errors import BadRequestError, ConflictError
from hivesight_rules.games import AUTO, GAMES, game_or_auto
from hivesight_rules.hive.difference import MoveVerdict
from hivesight_rules.honeycombs.comb import HouseRule, Mode
from hivesight_rules.options import Options, colour
from hivesight_rules.reading import BeeRushTile, Doubt, HiveTile, HoneycombsTile, RadioactiveBeesTile, Reading
from hivesight_vision.photo.decode import MAX_BYTES
from hivesight_vision.photo.draw import draw
from hivesight_vision.pipeline import read_photo

router = APIRouter(tags=["readings"])
NEEDS = Needs(guests=True, body_limits={"POST /v1/readings": MAX_BYTES + 64 * 1024})  # an image, and its form round it
_IN_MEMORY = 2**20  # larger uploads wait on disk


# The answers' models are made from the rules' own type, so that there is one list of a reading's fields.
_FIELDS: dict[str, Any] = {name: (kind, ...) for name, kind in get_type_hints(Reading).items() if name != "schema"} | {
    "version_of_schema": (int, Field(alias="schema")),
    "rulings": (int, 1),
    "loose": (list[HoneycombsTile | HiveTile | RadioactiveBeesTile | BeeRushTile], ...),
    "dormant_doubts": (list[Doubt], []),
    "edition": (dict[str, Any] | None, Field(None, description="An edition file's keys: see the manual on editions.")),
}
_STORED: dict[str, Any] = {name: (kind, None) for name, kind in get_type_hints(Stored).items() if name != "document"}
JudgedReading = create_model("Reading", **_FIELDS)
StoredReading = create_model(
    "StoredReading",
    __base__=JudgedReading,
    __doc__="With `store=false`, the fields from `id` on are left out.",
    **_STORED,
)


class Seen(BaseModel):
    """What a write has seen of a reading. If either is given, it is refused when the reading has changed since."""

    version: int | None = None
    revision: Annotated[str | None, Field(description="Unlike `version`, it does not recur after an undo.")] = None


class Corrections(Strict, Seen):
    edits: Annotated[list[Edit], Field(min_length=1, max_length=100)]


class Lesson(BaseModel):
    examples: Annotated[int, Field(description="How many examples in learned sets came from this reading.")]


def _names(values: Any) -> Any:
    """A query parameter that names one of `values`, in any letter case."""
    return Query(description=f"One of: {', '.join(values)}.")


Count = Annotated[int | None, Query(ge=1, le=1000)]
SetName = Annotated[str | None, Query(alias="set", description="A learned set.")]
ToMove = Annotated[str | None, Query(description="For Hive: w or b.")]
Side = Annotated[int | None, Query(ge=16, le=1000, description="Shrinks it to so many pixels on its longer side.")]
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
    names = (name for name in _STORED if name != "revision" or stored.revision)
    return json.loads(stored.document) | {name: getattr(stored, name) for name in names}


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
    game: Annotated[str, _names([*GAMES, AUTO])] = "honeycombs",
    mode: Annotated[str | None, _names(Mode)] = None,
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
        game_or_auto(game),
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
        if not (store and service.stores):
            return Json(reading.to_dict())
        jpeg = readings.bare_jpeg(photo, reading)
        with service.database.writing() as db:
            set_id = None if set_name is None else sets.find(db, set_name)
            return answered(Json(_shown(readings.add(db, reading, jpeg, set_id, service.photo_cap_mb))))

    async with _upload(request) as (file, source):
        return await service.run(lambda: work(file, source))


@router.post(
    "/score",
    response_model=JudgedReading,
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


@router.get("/readings", response_model=list[StoredReading])  # type: ignore[valid-type]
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
def get_photo(id: str, service: Shared, side: Side = None) -> Response:
    """The photo, upright and without metadata. It may be smaller than the reading's `size`."""
    with service.database.reading() as db:
        jpeg = readings.jpeg(db, readings.get(db, id))
    return Response(readings.shrunk(jpeg, side) if side else jpeg, media_type="image/jpeg")


@router.get("/readings/{id}/lesson")
def get_lesson(id: str, service: Shared) -> Lesson:
    """What the reading has taught."""
    with service.database.reading() as db:
        return Lesson(examples=sets.taught_by(db, readings.get(db, id).id))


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
    return GAMES[earlier.game].difference(earlier, later, None if to_move is None else colour(to_move))


def _as_seen(db: Connection, reading_id: str, seen: Seen) -> Stored:
    stored = readings.get(db, reading_id)
    if seen.version not in (None, stored.version) or seen.revision not in (None, stored.revision):
        raise ConflictError("Someone else has corrected this reading. Look at it again.", reading=_shown(stored))
    return stored


async def _write(
    service: Service, reading_id: str, seen: Seen, change: Callable[[Connection, Stored], Stored]
) -> Response:
    def work() -> Response:
        with service.database.writing() as db:
            return answered(Json(_shown(change(db, _as_seen(db, reading_id, seen)))))

    return await service.run(work)


@router.patch("/readings/{id}", response_model=StoredReading)
async def correct_reading(id: str, corrections: Corrections, service: Shared) -> Response:
    """Correct tiles and get the new verdict. The reading's set learns the labels that were given; matches follow."""

    def change(db: Connection, stored: Stored) -> Stored:
        pyramid = cache(lambda: readings.pyramid(db, stored))
        return readings.correct(db, stored, corrected(stored.reading, corrections.edits, pyramid))

    return await _write(service, id, corrections, change)


@router.post("/readings/{id}/undo", response_model=StoredReading)
async def undo_correction(id: str, service: Shared, seen: Annotated[Seen, Depends()]) -> Response:
    """Take back the last correction or confirmation, and what it taught."""
    return await _write(service, id, seen, readings.undo)


@router.post("/readings/{id}/confirm", response_model=StoredReading)
async def confirm_reading(
    id: str, service: Shared, seen: Annotated[Seen, Depends()], set_name: SetName = None
) -> Response:
    """Vouch for every tile. It teaches `set`, which is created if need be, or else the set it was read with."""

    def change(db: Connection, stored: Stored) -> Stored:
        return readings.confirm(db, stored, None if set_name is None else sets.ensure(db, set_name))

    return await _write(service, id, seen, change)


@router.delete("/readings/{id}", status_code=204)
def delete_reading(id: str, service: Shared, forget: bool = False) -> None:
    """Delete a reading and its photo. Its points stay. So does what it taught if it was confirmed, unless `forget`."""
    with service.database.writing() as db:
        readings.delete(db, readings.get(db, id), forget)
