"""What a table's camera sees, and what to change about it before play."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from hivesight_api.hall.condition import Status
from hivesight_api.hall.table import LiveTable
from hivesight_rules.games import GAMES
from hivesight_vision.video.alerts import CAUSES, TROUBLES

_SLOWEST = 4  # frames a second, below which a quick hand passes unseen
_ROOM = 1.5  # tile sizes from a tile's middle to the picture's edge: room for one more beside it
_ADVICE = CAUSES | {
    "wrong-game": TROUBLES["wrong-game"],
    "no-tiles": "No tile is in view. Lay one in the middle of the table, to measure it.",
    "edge": "Tiles lie at the edge of the picture: point the camera at them, or move it further away.",
    "slow": "Few frames arrive, so hands may be missed: add light, check the network, or follow fewer tables.",
}


class Advice(BaseModel):
    code: str
    message: str


class CameraView(BaseModel):
    id: str
    name: str
    source: str
    status: Status
    outage: Annotated[Advice | None, Field(description="Why there is no picture.")]
    size: Annotated[tuple[int, int] | None, Field(description="Of the last picture, in pixels.")]
    rate: Annotated[float | None, Field(description="Frames a second that are looked at. About 8 at most.")]
    tile_size: Annotated[int | None, Field(description="Pixels from corner to corner.")]
    tiles: Annotated[list[tuple[int, int]], Field(description="The middle of each tile of the board, in pixels.")]
    advice: Annotated[list[Advice], Field(description="What to change. With none, the table is ready.")]


def camera_view(table: LiveTable) -> CameraView:
    condition = table.condition
    outage, rate, picture, (tile_size, groups, codes) = (
        condition.outage,
        condition.rate,
        condition.picture,
        condition.aim,
    )
    tiles = np.concatenate([np.zeros((0, 2)), *groups])
    size = None if picture is None else (picture.shape[1], picture.shape[0])
    room = 0.5 if GAMES[table.follower.setup.game].printed_board else _ROOM  # a printed board does not grow
    found = {
        "no-tiles": not tile_size and "wrong-game" not in codes,
        "edge": size and (np.minimum(tiles, size - tiles) < room * tile_size).any(),
        "slow": rate and rate < _SLOWEST,
    }
    codes = [*codes, *(code for code, holds in found.items() if holds)] if size and not outage else []
    return CameraView(
        id=table.id,
        name=table.config.name,
        source=table.config.source.label,
        status=condition.status,
        outage=Advice(code=outage.code, message=outage.message) if outage else None,
        size=size,
        rate=rate and round(rate, 1),
        tile_size=round(tile_size) or None,
        tiles=tiles.round().astype(int).tolist(),
        advice=[Advice(code=code, message=_ADVICE[code]) for code in codes],
    )
