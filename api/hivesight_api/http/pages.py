"""The web pages, the keys that open each, and their words for the files that they download."""

import html
import json
from base64 import b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Literal, get_args

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
from starlette.requests import HTTPConnection

from hivesight_api.http.keys import Role
from hivesight_api.http.responses import UnauthorizedError, error_response, sends
from hivesight_api.http.rights import GUESTS, OWNER, holders, open_to, spectators
from hivesight_api.service import Shared
from hivesight_rules.errors import HivesightError, NotFoundError

Language = Literal["en", "fr", "it", "pt", "ru"]
WEB = Path(__file__).parents[1] / "web"  # built from the sources in the repository's web/
_IN_A_MATCH = open_to(holders(Role.GUEST, Role.PLAYER, Role.WATCHER))
PAGES = {  # by path, who may see it
    "/": _IN_A_MATCH,
    "/replay": _IN_A_MATCH,
    "/docs": GUESTS,
    "/referee": OWNER,
    "/print": OWNER,
    "/live": open_to(spectators),
    "/overlay": open_to(holders(Role.SPECTATOR)),
    "/table": open_to(holders(Role.TABLE)),
    "/setup": OWNER,
    "/camera": open_to(holders(Role.CAMERA)),
}
_ASK_FOR = {"/live": "spectator", "/overlay": "spectator", "/table": "table", "/camera": "camera"}  # else the server's


def _built(name: str) -> Path:
    if not (file := WEB / name).is_file():
        raise NotFoundError("The pages have not been built. Run `make web`, or install the package with pip.")
    return file


async def _page(request: Request, service: Shared) -> Response:
    """A web page."""
    if signed_in := request.state.keyring.sign_in():
        return signed_in
    if request.scope["path"] == "/docs":
        return FileResponse(_built("docs.html"))
    return FileResponse(_built("index.html")) if service.stores else RedirectResponse("/docs")


router = APIRouter(tags=["pages"])
for _path, _who in PAGES.items():
    router.add_api_route(_path, _page, name=f"{_path[1:]}_page".lstrip("_"), dependencies=_who, **sends("text/html"))


def _words(language: str, prefix: str) -> dict[str, str]:
    words = json.loads(_built(f"text/{language}.json").read_bytes())
    return {key.removeprefix(prefix): text for key, text in words.items() if key.startswith(prefix)}


def csv_words(language: Language) -> dict[str, str]:
    """By their English, the headers of a spreadsheet and the fixed words in its cells."""
    return _words(language, "csv.")


def _locked(request: HTTPConnection) -> Response:
    """It needs no other file, since those take a key too."""
    asked = (tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(","))
    language = next((tag for tag in asked if tag in get_args(Language)), "en")
    words = {key: html.escape(text) for key, text in _words(language, "locked.").items()}
    how = words[_ASK_FOR.get(request.scope["path"], "server")]
    page = Template(_built("locked.html").read_text("utf-8")).substitute(words, language=language, how=how)
    style = b64encode(sha256(page.partition("<style>")[2].partition("</style>")[0].encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{style}'; base-uri 'none'; frame-ancestors 'none'"
    return HTMLResponse(page, 401, {"WWW-Authenticate": "Bearer", "Content-Security-Policy": policy})


def refusal(request: HTTPConnection, error: HivesightError) -> Response:
    """A browser that opens a page without its key is told how to get one. Anything else gets the error's JSON."""
    by_browser = request.scope["path"] in PAGES and "text/html" in request.headers.get("accept", "")
    if by_browser and isinstance(error, UnauthorizedError):
        with suppress(NotFoundError):
            return _locked(request)
    return error_response(error)
