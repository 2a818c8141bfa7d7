"""Small copies of frames, and how two of them differ in ways that light alone cannot explain."""

from functools import cache, cached_property

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.sources.packed import Packed, Picture

SIDE = 256  # pixels: a hand and a tile still show, and a comparison takes microseconds
_LOG = (np.log1p(np.arange(256) / 16) * 64 + 36).round().astype(np.uint8)  # so that light adds, and can be taken off
_SLOPE = (1 - np.exp((36 - np.arange(256)) / 64)).clip(0.1).astype(np.float32)  # in the dark, it adds less than that
# The rest are steps on that scale, where 8 is an eighth brighter or darker.
_DIFFERENT, _TINTED = 8, 7  # in any colour, and between colours
_FAINT, _DETAIL = 4, (4, 16)  # a change of detail: the least that counts, and more than any camera's noise makes
_ABOVE_NOISE = 6  # times the median difference in detail, which is noise, or a fine cloth out of place
_SLIP = 0.35  # share of an edge's contrast by which it changes when it is a little out of place or of focus
_STRONG, _BLURRED = 12, 0.75  # the contrast of an outline, and the share of that which a blur leaves
_DEEPEST_BAND = 20
_BLACK = 80  # 16 of 255, below which a codec's noise makes a faint tint
EVEN = 128  # what a difference of 0 is stored as, since 8 bits are the fastest
_LIGHT_GRID = (16, 9)
SQUARE = np.ones((3, 3), np.uint8)


def size_for(shape: tuple[int, ...]) -> tuple[int, int]:
    scale = SIDE / max(shape[:2])
    return max(round(shape[1] * scale), 16), max(round(shape[0] * scale), 16)


def square(side: float) -> Array:
    return np.ones((max(int(side), 2) | 1,) * 2, np.uint8)


def _minus(first: Array, second: Array) -> Array:
    return cv2.addWeighted(first, 1, second, -1, EVEN)


class Thumbnail:
    """Its pixels are BGR, on a logarithmic scale, and never change."""

    def __init__(self, pixels: Array) -> None:
        self.pixels = pixels

    @classmethod
    def of(cls, picture: Picture) -> "Thumbnail":
        size, halvings = size_for(picture.shape), (max(picture.shape) // (2 * SIDE)).bit_length()
        frame = picture.shrunk(2**halvings) if isinstance(picture, Packed) else picture
        while max(frame.shape) >= 2 * SIDE and min(frame.shape[:2]) > 1:  # OpenCV halves much faster than it scales
            frame = cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cls(cv2.LUT(cv2.GaussianBlur(cv2.resize(frame, size), (3, 3), 0.6), _LOG))

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def grey(self) -> Array:
        return cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY)

    @cached_property
    def detail(self) -> Array:
        """Each pixel against its surroundings, about `EVEN`. Lamps, soft shadows and flicker leave it as it is."""
        return _minus(self.grey, cv2.blur(self.grey, (5, 5)))

    @cached_property
    def contrast(self) -> Array:
        return cv2.morphologyEx(self.grey, cv2.MORPH_GRADIENT, SQUARE)

    @cached_property
    def warmth(self) -> Array:
        """Red against blue, about `EVEN`, which shadows and flicker hardly change."""
        return cv2.blur(_minus(cv2.extractChannel(self.pixels, 2), cv2.extractChannel(self.pixels, 0)), (5, 5))

    @cached_property
    def outlines(self) -> Array:
        return _above(self.contrast, _STRONG)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The darkest and brightest that each pixel can become by blur, or by a shift of one pixel."""
        return cv2.erode(self.pixels, SQUARE), cv2.dilate(self.pixels, SQUARE)

    def patched(self, other: "Thumbnail", mask: Array) -> "Thumbnail":
        """With the other's pixels under the mask, in this one's light. Where a shadow leaves a seam, it is no edge."""
        whole = Thumbnail(cv2.copyTo(relit(other, self), mask, self.pixels.copy()))
        whole.detail = cv2.copyTo(other.detail, mask, self.detail.copy())
        return whole

    def moved(self, affine: Array) -> "Thumbnail":
        """Sampled where the 2x3 `affine` takes each pixel."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return Thumbnail(cv2.warpAffine(self.pixels, affine, self.size, None, flags, cv2.BORDER_REPLICATE))


def changed_edges(now: Thumbnail, before: Thumbnail) -> Array:
    """A mask of the edges that have come or gone."""
    apart = cv2.absdiff(now.detail, before.detail)
    counts = np.bincount(apart[::5, ::5].ravel()).cumsum()
    least = float(np.clip(_ABOVE_NOISE * (np.searchsorted(counts, counts[-1] / 2) - 0.3), *_DETAIL))
    return cv2.compare(
        apart, cv2.convertScaleAbs(cv2.min(now.contrast, before.contrast), None, _SLIP, least), cv2.CMP_GT
    )


def movement(now: Thumbnail, last: Thumbnail) -> Array:
    """A mask of what has moved from one frame to the next. Out of focus, an arm has its colour but no edges."""
    apart = _minus(now.warmth, last.warmth)
    usual = int(np.bincount(apart[::5, ::5].ravel()).argmax())  # the white balance
    warmer, cooler = _above(apart, usual + _TINTED), cv2.bitwise_not(_above(apart, usual - _TINTED - 1))
    edges = changed_edges(now, last)
    return cv2.bitwise_or(edges, _unshaded(cv2.bitwise_or(warmer, cooler), edges, now.pixels, last.pixels))


def is_blurred(now: Thumbnail, before: Thumbnail) -> bool:
    return cv2.mean(now.contrast, before.outlines)[0] < _BLURRED * cv2.mean(before.contrast, before.outlines)[0]


@cache
def _curves() -> Array:
    x, y = (each.ravel() for each in np.meshgrid(*(np.linspace(-1, 1, count) for count in _LIGHT_GRID)))
    return np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])


def _lamps(apart: Array) -> Array:
    """The smooth part of a difference, on a coarse grid. It is too stiff to bend to an arm."""
    samples = cv2.resize(apart, _LIGHT_GRID, interpolation=cv2.INTER_NEAREST_EXACT).reshape(-1, 3).astype(float)
    fit, curves = np.sort(samples, axis=0)[len(samples) // 2], _curves()
    for reach in (12, 6):
        weighted = curves.T / (1 + ((samples - fit) ** 2).sum(1) / (3 * reach**2)) ** 2
        fit = curves @ np.linalg.solve(weighted @ curves + 1e-6 * np.eye(6), weighted @ samples)
    return fit.reshape(*_LIGHT_GRID[::-1], 3)


def _bands(apart: Array) -> Array:
    """What nearly all of each row has in common, as under a flickering lamp and a rolling shutter."""
    ordered = np.sort(apart[:, 4::8].astype(np.int32), axis=1)
    few = ordered.shape[1] // 6
    shared = np.minimum(np.maximum(ordered[:, few], EVEN), ordered[:, -1 - few])
    return shared.clip(EVEN - _DEEPEST_BAND, EVEN + _DEEPEST_BAND).astype(np.uint8)


def relit(now: Thumbnail, before: Thumbnail) -> Array:
    """The pixels of `now` in the light of `before`."""
    lamps = _lamps(_minus(now.pixels, before.pixels)).round().clip(0, 255).astype(np.uint8)
    pixels = _minus(now.pixels, cv2.resize(lamps, now.size))
    for upright in (False, True):  # as from a phone on its side
        green = _minus(pixels, before.pixels)[..., 1]
        bands = _bands(green.T)[None] if upright else _bands(green)[:, None]
        if np.ptp(bands) > _FAINT:
            pixels = _minus(pixels, cv2.merge([cv2.resize(bands, now.size, interpolation=cv2.INTER_NEAREST)] * 3))
    return pixels


def _above(channels: Array, level: int) -> Array:
    return cv2.threshold(channels, level, 255, cv2.THRESH_BINARY)[1]


def _unshaded(tinted: Array, edges: Array, now: Array, before: Array) -> Array:
    """The mask, less where the tint is only what a shadow does to a deep colour. An arm has as many `edges`."""
    if cv2.countNonZero(tinted) <= 2 * cv2.countNonZero(edges):
        return tinted
    first, second = (cv2.blur(cv2.resize(each, None, fx=0.5, fy=0.5), (3, 3)) for each in (now, before))
    apart = cv2.split(cv2.subtract(first, second, dtype=cv2.CV_32F))
    slopes = cv2.split(cv2.LUT(cv2.addWeighted(first, 0.5, second, 0.5, 0), _SLOPE))
    light = (apart[0] + apart[1] + apart[2]) / (slopes[0] + slopes[1] + slopes[2])
    blue, green, red = (each - light * slope for each, slope in zip(apart, slopes, strict=True))
    tint = cv2.convertScaleAbs(cv2.max(cv2.max(blue, green), red) - cv2.min(cv2.min(blue, green), red))
    return tinted & _above(cv2.resize(tint, now.shape[1::-1]), _FAINT)


def foreground(now: Thumbnail, before: Thumbnail, edges: Array, radius: float) -> Array:
    """A mask of what lies on the table that did not before. A shadow has no tint, and no `edges` within a `radius`."""
    pixels, (darkest, brightest) = relit(now, before), before.bounds
    blue, green, red = cv2.split(cv2.max(cv2.subtract(pixels, brightest), cv2.subtract(darkest, pixels)))
    beyond = cv2.max(cv2.max(blue, green), red)
    blue, green, red = cv2.split(cv2.blur(_minus(pixels, before.pixels), (5, 5)))
    tint = cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))
    unlike = _above(beyond, _DIFFERENT)
    near: Array = cv2.dilate(edges, square(3 * radius))
    # Skin on wood may differ by no more than a faint tint and a faint outline. On black, such a tint is noise.
    lit = _above(cv2.max(now.grey, before.grey), _BLACK)
    faint = (_above(tint, _FAINT) & near & lit) | (_above(beyond, _FAINT) & cv2.dilate(edges, SQUARE))
    return faint | (unlike & near) | _unshaded(unlike & _above(tint, _TINTED) & ~near, edges, pixels, before.pixels)
