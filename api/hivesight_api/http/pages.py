"""The web pages, the keys that open each, and their words for the files that they download."""

import json
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from hivesight_api.http.keys import Role
from hivesight_api.http.responses import sends
from hivesight_api.http.rights import GUESTS, OWNER, holders, open_to, spectators
from hivesight_api.service import Shared

Language = Literal["en", "fr", "it", "pt", "ru"]
WEB = Path(__file__).parents[1] / "web"
_IN_A_MATCH = open_to(holders(Role.GUEST, Role.PLAYER, Role.WATCHER))
PAGES = {  # by path, the folder of its file and who may see it
    "/": ("", _IN_A_MATCH),
    "/replay": ("replay", _IN_A_MATCH),
    "/docs": ("docs", GUESTS),
    "/referee": ("live", OWNER),
    "/print": ("live", OWNER),
    "/live": ("live", open_to(spectators)),
    "/overlay": ("live", open_to(holders(Role.SPECTATOR))),
    "/table": ("live", open_to(holders(Role.TABLE))),
    "/setup": ("camera", OWNER),
    "/camera": ("camera", open_to(holders(Role.CAMERA))),
}


async def _page(request: Request, service: Shared) -> Response:
    """A web page."""
    if signed_in := request.state.keyring.sign_in():
        return signed_in
    folder = PAGES[request.scope["path"]][0]
    return (
        FileResponse(WEB / folder / "index.html") if service.stores or folder == "docs" else RedirectResponse("/docs")
    )


router = APIRouter(tags=["pages"])
for _path, (_, _who) in PAGES.items():
    router.add_api_route(_path, _page, name=f"{_path[1:]}_page".lstrip("_"), dependencies=_who, **sends("text/html"))


def csv_words(language: Language) -> dict[str, str]:
    """By their English, the headers of a spreadsheet and the fixed words in its cells."""
    words = json.loads((WEB / "text" / f"{language}.json").read_bytes())
    return {key.removeprefix("csv."): text for key, text in words.items() if key.startswith("csv.")}
