"""Learned sets, and the labelled folder of confirmed photos."""

import base64
import re
import zipfile
from tempfile import TemporaryFile
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, Field, ValidationError

from hivesight_api.http.forms import Form, invalid
from hivesight_api.http.responses import Json, attachment, body, download, sends
from hivesight_api.http.rights import GUESTS, guests, open_to
from hivesight_api.http.upload import MB
from hivesight_api.service import Shared, reads, writes
from hivesight_api.sets import labelled
from hivesight_api.sets import store as sets
from hivesight_api.sets.store import KnownExample, SetSummary
from hivesight_api.store.database import Connection
from hivesight_platform import in_parallel
from hivesight_rules.codec import one_document
from hivesight_rules.errors import BadRequestError, NotAnImageError
from hivesight_rules.games import GAMES
from hivesight_vision.photo.decode import open_photo

router = APIRouter(prefix="/v1", tags=["sets"])

Name = Annotated[str, Field(min_length=1, max_length=sets.LONGEST_NAME)]
SetName = Annotated[str | None, Query(alias="set", description="A learned set.")]
_LABELS = {kind: labels for game in GAMES.values() for kind, labels in game.learned.items()}
_LARGEST_CROP = 256  # pixels a side
_MOST_EXAMPLES = sets.PER_LABEL * sum(map(len, _LABELS.values()))
_LAST_ID = 2**53


class NewSet(Form):
    name: Name


class Crop(BaseModel):
    kind: Literal["symbol", "power", "piece"]
    label: str
    png: Annotated[str, Field(max_length=100_000, description="Base64.")]


class SetFile(BaseModel):
    format: Literal[1]
    name: Name
    examples: Annotated[list[Crop], Field(max_length=_MOST_EXAMPLES)]


class Unwanted(Form):
    examples: Annotated[list[Annotated[int, Field(ge=0, le=_LAST_ID)]], Field(max_length=_MOST_EXAMPLES)]


@router.post("/sets", dependencies=GUESTS)
@writes
def create_set(db: Connection, new: NewSet) -> SetSummary:
    """Create an empty set. One that exists is left as it is."""
    return sets.summary(db, sets.ensure(db, new.name))


@router.get("/sets", dependencies=GUESTS)
@reads
def list_sets(db: Connection) -> list[SetSummary]:
    """Every set, with how many examples it has."""
    return sets.summaries(db)


@router.get("/set-in-use", dependencies=GUESTS)
@reads
def get_set_in_use(db: Connection) -> SetSummary | None:
    """The set that the page reads with, on every phone. Null while there is no set."""
    return sets.summary(db, set_id) if (set_id := sets.in_use(db)) else None


@router.put("/set-in-use", dependencies=GUESTS)
@writes
def use_set(db: Connection, chosen: NewSet) -> SetSummary:
    """Choose the set that the page reads with. It is created if need be."""
    sets.use(db, set_id := sets.ensure(db, chosen.name))
    return sets.summary(db, set_id)


@router.patch("/sets/{name}", dependencies=GUESTS)
@writes
def rename_set(db: Connection, name: str, new: NewSet) -> SetSummary:
    """Give a set another name."""
    sets.rename(db, set_id := sets.find(db, name), new.name)
    return sets.summary(db, set_id)


@router.get("/sets/{name}/examples", dependencies=GUESTS)
@reads
def list_examples(db: Connection, name: str) -> list[KnownExample]:
    """What a set knows, newest first."""
    return sets.known(db, sets.find(db, name))


@router.get("/sets/{name}/examples/{id}", dependencies=GUESTS, **sends("image/png"))
@reads
def get_example(db: Connection, name: str, id: Annotated[int, Path(ge=0, le=_LAST_ID)]) -> Response:
    """One example's crop."""
    return Response(sets.png_of(db, sets.find(db, name), id), media_type="image/png")


@router.post("/sets/{name}/forget", dependencies=GUESTS)
@writes
def forget_examples(db: Connection, name: str, unwanted: Unwanted) -> SetSummary:
    """Take examples out of a set, by their ids. Their photo will not teach them again."""
    sets.forget(db, set_id := sets.find(db, name), unwanted.examples)
    return sets.summary(db, set_id)


def _file_of(name: str) -> dict[str, str]:
    """Headers that name an export after its set. A name that could end the header's own quotes stays out of it."""
    if re.search(r'["\\]', name):
        return attachment("set.json")
    plain = attachment("-".join(re.findall(r"\w+", name, re.ASCII) or ["set"]) + ".json")
    return {header: f"{value}; filename*=UTF-8''{quote(name, safe='')}.json" for header, value in plain.items()}


@router.get("/sets/{name}", dependencies=GUESTS, response_model=SetFile)
@reads
def export_set(db: Connection, name: str) -> Response:
    """A set as one file, to keep or to import elsewhere."""
    set_id = sets.find(db, name)
    crops = [
        {"kind": kind, "label": label, "png": base64.b64encode(png).decode()}
        for kind, label, png in sets.examples(db, set_id)
    ]
    name = sets.summary(db, set_id).name
    return Json({"format": 1, "name": name, "examples": crops}, headers=_file_of(name))


def _checked(number: int, crop: Crop) -> sets.Png:
    if crop.label not in _LABELS[crop.kind]:
        raise BadRequestError(f"Example {number} has an unknown {crop.kind}: {crop.label[:40]!r}.", reason="not-a-set")
    try:
        png = base64.b64decode(crop.png)
        # A PNG's width and height come first in it, so a vast one is refused without being decoded.
        if not png.startswith(b"\x89PNG") or max(int.from_bytes(png[at : at + 4]) for at in (16, 20)) > _LARGEST_CROP:
            raise ValueError
        open_photo(png)
    except (ValueError, NotAnImageError):
        raise BadRequestError(
            f"Example {number} is no PNG of up to {_LARGEST_CROP} pixels a side, in Base64.", reason="not-a-set"
        ) from None
    return crop.kind, crop.label, png


@router.post(
    "/set-imports",
    dependencies=open_to(guests, upload=20 * MB),
    openapi_extra=body("application/json", {"$ref": "#/components/schemas/SetFile"}),
)
async def import_set(request: Request, service: Shared, set_name: SetName = None) -> SetSummary:
    """Import an exported set, under its own name or as `set`. It never overwrites a set that has examples."""
    data = await request.body()

    def keep(db: Connection, name: str, pngs: list[sets.Png]) -> SetSummary:
        if any(sets.summary(db, set_id := sets.ensure(db, name)).examples.values()):
            raise sets.name_taken(db, name, "A set of that name has examples already. Import under another name.")
        sets.put(db, set_id, "import", pngs)
        return sets.summary(db, set_id)

    def work() -> SetSummary:
        try:
            file = SetFile.model_validate(one_document(data))
        except (ValidationError, BadRequestError) as error:
            cause = invalid(error.errors()) if isinstance(error, ValidationError) else error
            raise BadRequestError(f"This is not an exported set. {cause}", reason="not-a-set") from None
        pngs = in_parallel(lambda each: _checked(*each), [*enumerate(file.examples, 1)])
        return service.write(lambda db: keep(db, file.name if set_name is None else set_name, pngs))

    return await service.run(work)


@router.delete("/sets/{name}", dependencies=GUESTS, status_code=204)
@writes
def delete_set(db: Connection, name: str) -> None:
    """Forget a set. Its readings stay."""
    sets.delete(db, sets.find(db, name))


@router.get("/labelled.zip", dependencies=GUESTS, **sends("application/zip"))
async def export_labelled_photos(service: Shared, set_name: SetName = None) -> Response:
    """Every confirmed photo, or those of one set, each beside its labels."""

    def work() -> Response:
        file = TemporaryFile()  # noqa: SIM115 (closed by `download`)
        with service.database.reading() as db, zipfile.ZipFile(file, "w") as archive:
            for name, content in labelled.files(db, None if set_name is None else sets.find(db, set_name)):
                archive.writestr(name, content)
        return download(file, "labelled.zip", "application/zip")

    return await service.run(work)
