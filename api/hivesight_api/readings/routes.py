"""Read a photo, and fetch, correct, confirm or delete the reading."""

import io
import json
from collections.abc import Callable
from functools import cache
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated, Any, Literal, get_type_hints

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field, create_model
from pydantic_core import to_jsonable_python

from hivesight_api.http import rights
from hivesight_api.http.forms import Form, Paged, refuse_unknown
from hivesight_api.http.keys import Asking, Caller
from hivesight_api.http.responses import Json, body, media, refuse_stale, sends
from hivesight_api.http.rights import GUESTS, guests, open_to, photo_players, photo_watchers, uploading_players
from hivesight_api.http.upload import described, receive_file
from hivesight_api.matches.views import PhotoUse, uses_of
from hivesight_api.readings import store as readings
from hivesight_api.readings.edits import Edit, corrected
from hivesight_api.readings.options import Rulings, SetName, ToMove, edition_in
from hivesight_api.readings.store import Stored
from hivesight_api.service import Service, Shared, reads, writes
from hivesight_api.sets import store as sets
from hivesight_api.store.database import Connection
from hivesight_rules.codec import judge_again, one_document
from hivesight_rules.corrections import Correction
from hivesight_rules.errors import ConflictError
from hivesight_rules.games import AUTO, GAMES, game_named, game_or_auto
from hivesight_rules.options import colour
from hivesight_rules.reading import Doubt, Reading
from hivesight_rules.vocabulary import AnyTile, Difference
from hivesight_vision.photo.decode import MAX_BYTES, Photo
from hivesight_vision.pipeline import read_again, read_photo

router = APIRouter(prefix="/v1", tags=["readings"])

_WATCHERS, _PLAYERS = open_to(guests, photo_watchers), open_to(guests, photo_players)
_IN_MEMORY = 2**20  # larger uploads wait on disk
_Read = tuple[Photo, Reading]


# The answers' models are made from the rules' own type, so that there is one list of a reading's fields.
_FIELDS: dict[str, Any] = {
    name: (kind, ...) for name, kind in get_type_hints(Reading).items() if name not in ("schema", "worded")
} | {
    "version_of_schema": (int, Field(alias="schema")),
    "rulings": (int, 1),
    "loose": (list[AnyTile], ...),
    "dormant_doubts": (list[Doubt], []),
    "edition": (dict[str, Any] | None, Field(None, description="An edition file's keys: see the manual on editions.")),
}
_STORED: dict[str, Any] = {
    name: (kind, None) for name, kind in get_type_hints(Stored).items() if name not in ("document", "number")
}
_STORED["can_undo"] = bool, None
JudgedReading = create_model("Reading", **_FIELDS)
StoredReading = create_model(
    "StoredReading",
    __base__=JudgedReading,
    __doc__="With `store=false`, the fields from `id` on are left out.",
    **_STORED,
)
ListedReading = create_model("ListedReading", __base__=StoredReading, used_in=(list[PhotoUse], []))

Revision = Annotated[str | None, Field(description="The reading's, as it was seen. If that is stale, 409.")]


class Corrections(Form):
    edits: Annotated[list[Edit], Field(min_length=1, max_length=100)]
    revision: Revision = None


class Judging(Rulings):
    to_move: ToMove = None


class PhotoOptions(Judging):
    game: Annotated[str, Field(description=f"One of: {', '.join([AUTO, *GAMES])}.")] = AUTO
    set: SetName = None
    store: bool = True
    match: Annotated[str | None, Field(description="The match that it is for, whose link then opens it.")] = None
    format: Annotated[
        Literal["json", "text", "jpeg"] | None,
        Field(description="The reading, its summary, or the photo with it drawn on. By default as `Accept` says."),
    ] = None


class Lesson(BaseModel):
    examples: Annotated[int, Field(description="How many examples in learned sets came from this reading.")]


Side = Annotated[int | None, Query(ge=16, le=1000, description="Shrinks it to so many pixels on its longer side.")]
_FORMATS: dict[str, Literal["text", "jpeg"]] = {"text/plain": "text", "image/jpeg": "jpeg"}


def _shown(stored: Stored) -> dict[str, Any]:
    return json.loads(stored.document) | {name: getattr(stored, name) for name in _STORED}


def _picture(photo: Photo, reading: Reading) -> Response:
    from hivesight_vision.photo.draw import draw  # a browser draws its own

    draw(photo, reading).save(file := io.BytesIO(), "JPEG", quality=90)
    return Response(file.getvalue(), media_type="image/jpeg")


def _read(service: Service, caller: Caller, file: IO[bytes], source: str | None, asked: PhotoOptions) -> _Read:
    rights.check_names(caller, asked.set, asked.match)
    game, options = game_or_auto(asked.game), asked.options(asked.to_move)
    taught = None if asked.set is None else service.read(lambda db: sets.named(db, asked.set))
    file.seek(0)
    photo = service.open_photo(file.read())
    return photo, read_photo(photo, game, options, source, taught)


def _answer(service: Service, caller: Caller, asked: PhotoOptions, photo: Photo, reading: Reading) -> Response:
    answer = None
    if asked.format in ("text", "jpeg"):
        answer = _picture(photo, reading) if asked.format == "jpeg" else PlainTextResponse(f"{reading}\n")
    if not (asked.store and service.stores):
        return answer or Json(reading.to_dict())
    jpeg = readings.bare_jpeg(photo, reading)

    def keep(db: Connection) -> Response:
        set_id, match = None if asked.set is None else sets.find(db, asked.set), asked.match or caller.match
        stored = readings.add(db, reading, jpeg, set_id, service.photo_cap_mb, match, by_owner=caller.owner)
        (kept := answer or Json(_shown(stored))).headers["Location"] = f"/v1/readings/{stored.id}"
        return kept

    return service.write(keep)


@router.post(
    "/readings",
    dependencies=open_to(guests, uploading_players, upload=MAX_BYTES),
    response_model=StoredReading,
    responses=media(*_FORMATS),
    openapi_extra=described("image"),
)
async def read_image(
    request: Request, service: Shared, caller: Asking, _: Annotated[PhotoOptions, Query()]
) -> Response:
    """Read a photo, sent as the body or as the multipart field `image`. The options may be fields beside that."""
    service.check_room()
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        upload = await receive_file(request, file, "image", PhotoOptions.kinds())
        asked = PhotoOptions.from_text([*request.query_params.multi_items(), *upload.fields])
        asked.format = asked.format or _FORMATS.get(request.headers.get("accept", ""), "json")
        read = cache(lambda: _read(service, caller, file, upload.name, asked))  # a browser begins the work again
        return await service.run(lambda: _answer(service, caller, asked, *read()))


@router.post(
    "/score",
    dependencies=GUESTS,
    response_model=JudgedReading,
    openapi_extra=body("application/json", {"type": "object"}),
)
async def score_board(request: Request, service: Shared, asked: Annotated[Judging, Query()]) -> Response:
    """Judge a board given as JSON, in the form that `hivesight score` takes. Nothing is stored."""
    data, options = await request.body(), asked.model_dump(exclude={"house_rule", "edition"})

    def work() -> Response:
        keys = (edition := edition_in(asked.edition)) and edition.document
        reading = judge_again(one_document(data), edition=keys, house_rules=asked.house_rule or None, **options)
        return Json(reading.to_dict())

    return await service.run(work)


@router.get("/readings", dependencies=GUESTS, response_model=list[ListedReading])  # type: ignore[valid-type]
@reads
def list_readings(
    db: Connection, page: Paged, game: Annotated[str | None, Query(max_length=40)] = None, uses: bool = False
) -> Response:
    """Stored readings, newest first. `game` keeps to those of one game, and `uses` adds the matches that each is in."""
    found = readings.newest(db, page, None if game is None else game_named(game).name)
    more = ({"used_in": to_jsonable_python(uses_of(db, each.id))} if uses else {} for each in found)
    return Json([_shown(each) | own for each, own in zip(found, more, strict=True)])


@router.get("/readings/{id}", dependencies=_WATCHERS, response_model=StoredReading)
@reads
def get_reading(db: Connection, id: str) -> Response:
    """A stored reading, as last corrected."""
    return Json(_shown(readings.get(db, id)))


@router.get("/readings/{id}/photo", dependencies=_WATCHERS, **sends("image/jpeg"))
@reads
def get_photo(db: Connection, id: str, side: Side = None) -> Response:
    """The photo, upright and without metadata. It may be smaller than the reading's `size`."""
    jpeg = readings.jpeg(db, readings.get(db, id))
    return Response(readings.shrunk(jpeg, side) if side else jpeg, media_type="image/jpeg")


@router.get("/readings/{id}/lesson", dependencies=GUESTS)
@reads
def get_lesson(db: Connection, id: str) -> Lesson:
    """What the reading has taught."""
    return Lesson(examples=sets.taught_by(db, readings.get(db, id).id))


@router.get("/readings/{id}/picture", dependencies=_WATCHERS, **sends("image/jpeg"))
async def get_picture(id: str, service: Shared) -> Response:
    """The photo with the reading drawn on it."""

    def work() -> Response:
        with service.database.reading() as db:
            stored = readings.get(db, id)
            photo = readings.photo(db, stored)
        return _picture(photo, stored.reading)

    return await service.run(work)


@router.get("/readings/{id}/move", dependencies=_WATCHERS)
@reads
def get_move(db: Connection, id: str, before: str, to_move: ToMove = None) -> Difference:
    """The Hive move or BeeRush strokes that led from the reading `before` to this one, and their legality."""
    earlier, later = (readings.get(db, each).reading for each in (before, id))
    return GAMES[earlier.game].difference(earlier, later, None if to_move is None else colour(to_move))


async def _write(
    service: Service, reading_id: str, revision: str | None, change: Callable[[Connection, Stored], Stored]
) -> Response:
    def act(db: Connection) -> Response:
        stored = readings.get(db, reading_id)
        refuse_stale(revision, stored.revision, "reading", lambda: _shown(stored), ConflictError)
        return Json(_shown(change(db, stored)))

    return await service.run(lambda: service.write(act))


@router.patch("/readings/{id}", dependencies=_PLAYERS, response_model=StoredReading)
async def correct_reading(id: str, corrections: Corrections, service: Shared, caller: Asking) -> Response:
    """Correct tiles and get the new verdict. The reading's set learns the labels that were given; matches follow."""

    def change(db: Connection, stored: Stored) -> Stored:
        pyramid = cache(lambda: readings.pyramid(db, stored))
        return readings.correct(db, stored, corrected(stored.reading, corrections.edits, pyramid), caller.owner)

    return await _write(service, id, corrections.revision, change)


@router.post(
    "/readings/{id}/photos",
    dependencies=open_to(guests, photo_players, upload=MAX_BYTES),
    response_model=StoredReading,
    openapi_extra=described("image"),
)
async def settle_reading(id: str, request: Request, service: Shared, revision: Revision = None) -> Response:
    """Settle the doubts by another photo of the same table, which is not kept. Undo takes that back."""
    service.check_room()

    def work(file: IO[bytes]) -> tuple[Stored, Reading]:
        with service.database.reading() as db:
            taught = sets.named(db, (stored := readings.get(db, id)).set)
        file.seek(0)
        return stored, read_again(stored.reading, service.open_photo(file.read()), taught)

    with SpooledTemporaryFile(_IN_MEMORY) as file:
        refuse_unknown(dict((await receive_file(request, file, "image", {})).fields), [], "field")
        first, reading = await service.run(lambda: work(file))
    settled = Correction(reading, frozenset(), changes_table=True)
    return await _write(
        service, id, revision or first.revision, lambda db, now: readings.correct(db, now, settled, False)
    )


@router.post("/readings/{id}/undo", dependencies=_PLAYERS, response_model=StoredReading)
async def undo_correction(id: str, service: Shared, caller: Asking, revision: Revision = None) -> Response:
    """Take back the last correction or confirmation, and what it taught."""
    return await _write(service, id, revision, lambda db, stored: readings.undo(db, stored, caller.owner))


@router.post("/readings/{id}/confirm", dependencies=_PLAYERS, response_model=StoredReading)
async def confirm_reading(
    id: str, service: Shared, caller: Asking, revision: Revision = None, set: SetName = None
) -> Response:
    """Vouch for every tile. It teaches `set`, which is created if need be, or else the set it was read with."""
    rights.check_names(caller, set)

    def change(db: Connection, stored: Stored) -> Stored:
        return readings.confirm(db, stored, None if set is None else sets.ensure(db, set), caller.owner)

    return await _write(service, id, revision, change)


@router.delete("/readings/{id}", dependencies=GUESTS, status_code=204)
@writes
def delete_reading(db: Connection, id: str, forget: bool = False) -> None:
    """Delete a reading and its photo. Its points stay. So does what it taught if it was confirmed, unless `forget`."""
    readings.delete(db, readings.get(db, id), forget)
