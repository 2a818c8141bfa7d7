"""Reading a list of players, before any of them is entered."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from hivesight_api.http.responses import body
from hivesight_api.http.rights import open_to
from hivesight_api.http.upload import MB
from hivesight_rules.tournaments.entry_list import read_entry_list
from hivesight_rules.tournaments.model import Entrant
from hivesight_rules.tournaments.roster import duplicates

router = APIRouter(prefix="/v1", tags=["tournaments"])

_UNICODE = ["ascii", "utf_8", "utf_16", "utf_32"]
# What Excel saves CSV in, where the page's languages are spoken. Only its "CSV (Macintosh)" ends lines with CR alone.
_WINDOWS, _MACINTOSH = [*_UNICODE, "cp1252", "cp1251"], [*_UNICODE, "mac_roman"]


class EntryList(BaseModel):
    players: list[Entrant]
    duplicates: Annotated[list[str], Field(description="Each name that repeats an earlier one.")]


def _read(data: bytes, teams: bool) -> EntryList:
    from charset_normalizer import from_bytes

    # They come likeliest first by their language, which puts a code page before UTF-8 that has emoji.
    found = from_bytes(data, cp_isolation=_MACINTOSH if b"\r" in data and b"\n" not in data else _WINDOWS, threshold=1)
    text = min(found, key=lambda each: each.encoding != "utf_8", default="")
    players = read_entry_list(str(text), teams)
    return EntryList(players=players, duplicates=duplicates(player.name for player in players))


@router.post("/entry-lists", dependencies=open_to(upload=MB), openapi_extra=body("text/csv"))
async def read_players(
    request: Request, teams: Annotated[bool, Query(description="Rows that name one team are its members.")] = False
) -> EntryList:
    """Read pasted names or a CSV file. Nothing is stored."""
    return await run_in_threadpool(_read, await request.body(), teams)
