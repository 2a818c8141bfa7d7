"""Edition files, and the blank sheet that one describes."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, create_model

from hivesight_api.http.responses import attachment, body, sends
from hivesight_api.http.rights import GUESTS
from hivesight_api.readings.options import EditionText, edition_in
from hivesight_api.service import Shared
from hivesight_rules import edition_file
from hivesight_rules.edition import VERSION, usual_edition
from hivesight_rules.games import GAMES

router = APIRouter(prefix="/v1", tags=["editions"], dependencies=GUESTS)
_SECTIONS: dict[str, Any] = {
    game.name.replace("-", "_"): (
        dict[str, Any],
        Field(alias=game.name, description="That section of an edition file."),
    )
    for game in GAMES.values()
    if game.printed_board
}
EditionKeys = create_model(
    "EditionKeys", __doc__="The manual's page on editions lists each game's keys.", version=(int, ...), **_SECTIONS
)


@router.get("/editions/usual", response_model=EditionKeys)
def get_usual_edition() -> dict[str, Any]:
    """The values that are assumed."""
    return usual_edition().document


@router.post("/editions", response_model=EditionKeys, openapi_extra=body("application/octet-stream"))
async def check_edition(request: Request) -> dict[str, Any]:
    """An edition file's keys as JSON, with the usual values for those that it leaves out. Nothing is stored."""
    edition = await run_in_threadpool(edition_file.parse, await request.body())
    return edition.document | {"version": VERSION}


@router.get("/blank-sheet.pdf", **sends("application/pdf"))
async def get_blank_sheet(service: Shared, edition: EditionText = None) -> Response:
    """A blank BeeRush board, to print."""
    from hivesight_vision import sheets  # a browser cannot draw one

    pdf = await service.run(lambda: sheets.blank_pdf(edition_in(edition) or usual_edition()))
    return Response(pdf, media_type="application/pdf", headers=attachment(sheets.FILE_NAME))
