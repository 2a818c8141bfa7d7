"""Upload a video of a game, see how far it has been followed, or cancel it."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from hivesight_api.following import Following
from hivesight_api.idempotency import answered
from hivesight_api.needs import Needs
from hivesight_api.responses import BusyError, ErrorDetail
from hivesight_api.routes.editions import GivenEdition
from hivesight_api.routes.readings import Count, DashedHouseRules, HouseRules, Limit, Offset, SetName
from hivesight_api.service import Service, Shared
from hivesight_api.store import sets, videos
from hivesight_api.store.database import new_id
from hivesight_api.upload import save_upload
from hivesight_rules.errors import NotAnImageError, TooLargeError
from hivesight_rules.games import GAMES, game_named
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import VideoFile

MOST_BYTES = 16 * 10**9  # phones take 4 to 13 GB for an hour of 1080p
LONGEST_H = 6
MOST_WAITING = 20
_SPARE_BYTES = 200 * 10**6  # of the disk, so that scores can still be saved
_BINARY = {"type": "string", "format": "binary"}
_BODY = {
    "application/octet-stream": {"schema": _BINARY},
    "multipart/form-data": {"schema": {"type": "object", "properties": {"video": _BINARY}, "required": ["video"]}},
}

router = APIRouter(tags=["videos"])
NEEDS = Needs(body_limits={"POST /v1/videos": MOST_BYTES}, lifespan=lambda service: service.part(Following).running())


class Followable(BaseModel):
    game: str
    mode: str | None


class Video(Followable):
    id: str
    name: str
    created: str
    state: Literal["waiting", "following", "done", "failed"]
    duration: Annotated[float | None, Field(description="In seconds, if the file says.")]
    seconds: Annotated[float, Field(description="How far it has been followed.")]
    progress: Annotated[float | None, Field(description="From 0 to 1; null where the duration is unknown.")]
    moves: int = 0
    match: Annotated[str | None, Field(description="The match's id, once it is done.")] = None
    sure: Annotated[bool, Field(description="The match needs no human check.")]
    warnings: list[ErrorDetail] = []
    error: ErrorDetail | None = None


class Videos(BaseModel):
    videos: list[Video]
    games: Annotated[list[Followable], Field(description="What can be followed.")]
    most_bytes: int


def _shown(service: Service, video: videos.Video) -> Video:
    setup, outcome, current = Setup.parse(video.setup), video.outcome, service.part(Following).current
    fields = {"state": "waiting", "seconds": 0, "progress": 0}
    if outcome is not None:
        fields = {"state": "done" if "match" in outcome else "failed", "seconds": video.duration or 0, "progress": 1}
    elif current and current.video == video.id:
        share = min(current.seconds / video.duration, 0.99) if video.duration else None
        fields = {"state": "following", "seconds": round(current.seconds, 1), "progress": share, "moves": current.moves}
    return Video.model_validate(
        vars(video)
        | {"game": setup.game, "mode": setup.options.mode if GAMES[setup.game].has_modes else None}
        | {"sure": fields["state"] == "done" and not (outcome or {})["warnings"]}
        | fields
        | (outcome or {})
    )


def _check_room(service: Service, setup: Setup, set_name: str | None, size: int) -> None:
    """All that can be refused before the first byte is read."""
    Follower(setup)
    with service.database.reading() as db:
        if set_name is not None:
            sets.find(db, set_name)
        if len(videos.pending(db)) >= MOST_WAITING:
            raise BusyError(f"{MOST_WAITING} videos are waiting already. Try again when one is done.")
    if size + _SPARE_BYTES > shutil.disk_usage(service.database.path.parent).free:
        raise TooLargeError("The server's disk has no room for this video.", reason="no-room")


def _duration(path: Path) -> float | None:
    try:
        duration = VideoFile(path).duration
    except NotAnImageError as error:
        raise NotAnImageError(str(error), reason="not-a-video") from None
    if (duration or 0) > LONGEST_H * 3600:
        message = f"The video is longer than {LONGEST_H} hours."
        raise TooLargeError(message, reason="video-too-long", values={"n": LONGEST_H})
    return duration


@router.post("/videos", openapi_extra={"requestBody": {"content": _BODY}})
async def upload_video(
    request: Request,
    service: Shared,
    edition: GivenEdition,
    game: str = "honeycombs",
    mode: str = "worker-bee",
    players: Count = None,
    dealt: Count = None,
    house_rule: HouseRules = None,
    dashed_house_rule: DashedHouseRules = None,
    set_name: SetName = None,
    name: Annotated[str, Query(max_length=255, description="By default the name of the form's file.")] = "",
) -> Video:
    """Take a video, as the body or as a form's file, and follow it in the background."""
    options = Options.parse(mode, players, dealt, (house_rule or []) + (dashed_house_rule or []))
    setup = Setup(game_named(game).name, replace(options, edition=edition or options.edition))
    await run_in_threadpool(_check_room, service, setup, set_name, int(request.headers.get("content-length", 0)))
    following, video_id = service.part(Following), new_id()
    path = following.file_of(video_id)

    def keep(name: str) -> Video:
        duration = _duration(path)
        stored = replace(setup, name=Path(name).stem[:60]).as_json() | {"set": set_name}
        with service.database.writing() as db:
            return answered(_shown(service, videos.add(db, video_id, name, stored, duration)))

    try:
        sent_as = await save_upload(request, path)
        video = await run_in_threadpool(keep, name or (sent_as or "")[:255])
    except BaseException:  # a broken or refused stream is not always an `Exception`
        path.unlink(missing_ok=True)
        raise
    following.wake()
    return video


@router.get("/videos")
def list_videos(service: Shared, limit: Limit = 20, offset: Offset = 0) -> Videos:
    """The videos, newest first, and what may be sent."""
    games = [
        Followable(game=game.name, mode=mode)
        for game in GAMES.values()
        for mode in (list(Mode) if game.has_modes else [None])
    ]
    with service.database.reading() as db:
        found = [_shown(service, video) for video in videos.latest(db, limit, offset)]
    return Videos(videos=found, games=games, most_bytes=MOST_BYTES)


@router.get("/videos/{id}")
def get_video(id: str, service: Shared) -> Video:
    """How far a video has been followed, and its match once it is done."""
    with service.database.reading() as db:
        return _shown(service, videos.get(db, id))


@router.delete("/videos/{id}", status_code=204)
def delete_video(id: str, service: Shared) -> Response:
    """Cancel a video, or take one that has ended off the list. Its match stays."""
    with service.database.writing() as db:
        videos.delete(db, id)
        response = answered(Response(status_code=204))
    service.part(Following).cancel(id)
    return response
