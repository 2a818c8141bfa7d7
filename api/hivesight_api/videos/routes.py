"""Upload a video of a game, see how far it has been followed, or cancel it."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from hivesight_api.http.forms import Paged
from hivesight_api.http.responses import BusyError, ErrorDetail
from hivesight_api.http.rights import OWNER, open_to
from hivesight_api.http.upload import Upload, described, receive_file
from hivesight_api.readings.options import Rulings, SetName
from hivesight_api.service import Service, Shared, part, reads
from hivesight_api.sets import store as sets
from hivesight_api.store.database import Connection, new_id
from hivesight_api.videos import store as videos
from hivesight_api.videos.following import Following
from hivesight_rules.errors import NotAnImageError, StorageError, TooLargeError
from hivesight_rules.games import AUTO, GAMES, USUAL, game_or_auto
from hivesight_rules.match.setup import Setup
from hivesight_rules.vocabulary import Mode
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import VideoFile

MOST_BYTES = 16 * 10**9  # phones take 4 to 13 GB for an hour of 1080p
LONGEST_H = 6
MOST_WAITING = 20
_SPARE_BYTES = 200 * 10**6  # of the disk, so that scores can still be saved

router = APIRouter(prefix="/v1", tags=["videos"])
Followed = Annotated[Following, part("following")]


class VideoOptions(Rulings):
    game: Annotated[str, Field(description="With `auto`, the video also tells the mode unless that is given.")] = AUTO
    set: SetName = None
    name: Annotated[str, Field(max_length=255, description="By default the name of the form's file.")] = ""

    def setup(self) -> Setup:
        return Setup((game_or_auto(self.game) or GAMES[USUAL]).name, replace(self.options(), mode_given=True))

    def unnamed(self) -> list[str]:
        """What the video itself is to tell."""
        return [] if game_or_auto(self.game) else ["game", *["mode"] * (not self.options().mode_given)]


class Followable(BaseModel):
    game: str
    mode: str | None


class Video(Followable):
    id: str
    name: str
    created: str
    cursor: Annotated[int, Field(description="Give it as `before` for the next part of the list.")]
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


def _shown(following: Following, video: videos.Video) -> Video:
    setup, outcome, current = Setup.parse(video.setup), video.outcome, following.current
    fields = {"state": "waiting", "seconds": 0, "progress": 0}
    if outcome is not None:
        fields = {"state": "done" if "match" in outcome else "failed", "seconds": video.duration or 0, "progress": 1}
    elif current and current.video == video.id:
        share = min(current.seconds / video.duration, 0.99) if video.duration else None
        fields = {"state": "following", "seconds": round(current.seconds, 1), "progress": share, "moves": current.moves}
    return Video.model_validate(
        vars(video)
        | {"game": setup.game, "mode": setup.options.mode if GAMES[setup.game].has_modes else None}
        | ({"game": AUTO, "mode": None} if video.setup.get("unnamed") else {})
        | {"sure": fields["state"] == "done" and not (outcome or {})["warnings"]}
        | fields
        | (outcome or {})
    )


def _check(service: Service, asked: VideoOptions) -> None:
    Follower(asked.setup())
    if asked.set is not None:
        service.read(lambda db: sets.find(db, asked.set or ""))


def _check_room(service: Service, size: int) -> None:
    if len(service.read(videos.pending)) >= MOST_WAITING:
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


async def _save(request: Request, path: Path) -> Upload:
    try:
        path.parent.mkdir(0o700, exist_ok=True)
        with path.open("xb") as file:
            upload = await receive_file(request, file, "video", VideoOptions.kinds())
            file.flush()
            await run_in_threadpool(os.fsync, file.fileno())
    except OSError as error:
        raise StorageError(f"Cannot save the upload: {error.strerror}.") from error
    return upload


@router.post("/videos", dependencies=open_to(upload=MOST_BYTES), openapi_extra=described("video"))
async def upload_video(
    request: Request, service: Shared, following: Followed, in_query: Annotated[VideoOptions, Query()]
) -> Video:
    """Take a video, as the body or as the multipart field `video`, and follow it in the background."""
    await run_in_threadpool(_check, service, in_query)  # before the first byte is read, as far as can be
    await run_in_threadpool(_check_room, service, int(request.headers.get("content-length", 0)))
    path = following.file_of(video_id := new_id())

    def keep(upload: Upload) -> Video:
        _check(service, asked := VideoOptions.from_text([*request.query_params.multi_items(), *upload.fields]))
        duration, name = _duration(path), asked.name or upload.name or ""
        stored = replace(asked.setup(), name=Path(name).stem[:60]).as_json() | {
            "set": asked.set,
            "unnamed": asked.unnamed(),
        }
        return service.write(lambda db: _shown(following, videos.add(db, video_id, name, stored, duration)))

    try:
        video = await run_in_threadpool(keep, await _save(request, path))
    except BaseException:  # a broken or refused stream is not always an `Exception`
        path.unlink(missing_ok=True)
        raise
    following.wake()
    return video


@router.get("/videos", dependencies=OWNER)
@reads
def list_videos(db: Connection, following: Followed, page: Paged) -> Videos:
    """The videos, newest first, and what may be sent."""
    games = [
        Followable(game=game.name, mode=mode)
        for game in GAMES.values()
        for mode in (list(Mode) if game.has_modes else [None])
    ]
    found = [_shown(following, video) for video in videos.latest(db, page)]
    return Videos(videos=found, games=games, most_bytes=MOST_BYTES)


@router.get("/videos/{id}", dependencies=OWNER)
@reads
def get_video(db: Connection, id: str, following: Followed) -> Video:
    """How far a video has been followed, and its match once it is done."""
    return _shown(following, videos.get(db, id))


@router.delete("/videos/{id}", dependencies=OWNER, status_code=204)
def delete_video(id: str, service: Shared, following: Followed) -> None:
    """Cancel a video, or take one that has ended off the list. Its match stays."""
    service.write(lambda db: videos.delete(db, id))
    following.cancel(id)
