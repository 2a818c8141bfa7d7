"""A small drawing surface for procedural symbols. It spans -60 to 60, with y pointing down."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from hivesight_datasets.art.glyph import GLYPH_PX, Colour, rasterise
from hivesight_vision.arrays import Array

Point = tuple[float, float]
Manner = Literal["flat", "outlined", "line", "silhouette"]
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)


def _css(colour: Colour) -> str:
    return "rgb({:.0f},{:.0f},{:.0f})".format(*colour)


def _joined(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


@dataclass
class Sketch:
    """Collects shapes in one manner. A shape with no colour is a detail, drawn in the pen's colour."""

    manner: Manner
    pen: Colour = BLACK
    weight: float = 3
    parts: list[str] = field(default_factory=list)

    def _paint(self, colour: Colour | None) -> str:
        if self.manner == "silhouette":
            fill, stroke = (WHITE, None) if colour is None else (BLACK, WHITE)
        elif self.manner == "line":
            fill, stroke = (BLACK, None) if colour is None else (WHITE, BLACK)
        else:
            fill, stroke = colour or self.pen, self.pen if colour and self.manner == "outlined" else None
        if stroke is None:
            return f'fill="{_css(fill)}"'
        # A silhouette's parts are parted by bare lines, which must not eat into thin ones.
        order = "stroke" if self.manner == "silhouette" else "normal"
        return f'fill="{_css(fill)}" stroke="{_css(stroke)}" stroke-width="{self.weight}" paint-order="{order}"'

    def oval(self, x: float, y: float, rx: float, ry: float, colour: Colour | None = None) -> None:
        self.parts.append(f'<ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}" {self._paint(colour)}/>')

    def box(self, x: float, y: float, rx: float, ry: float, corner: float, colour: Colour | None = None) -> None:
        place = f'x="{x - rx}" y="{y - ry}" width="{2 * rx}" height="{2 * ry}" rx="{min(corner, rx, ry)}"'
        self.parts.append(f"<rect {place} {self._paint(colour)}/>")

    def polygon(self, points: Sequence[Point], colour: Colour | None = None) -> None:
        self.parts.append(f'<polygon points="{_joined(points)}" {self._paint(colour)}/>')

    def blob(self, points: Sequence[Point], colour: Colour | None = None) -> None:
        """A smooth closed curve inside the polygon. Repeat a point to keep its corner."""
        ends = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in zip(points, [*points[1:], points[0]], strict=True)]
        curves = " ".join(f"Q{_joined(pair)}" for pair in zip(points, ends, strict=True))
        self.parts.append(f'<path d="M{_joined(ends[-1:])} {curves}Z" {self._paint(colour)}/>')

    def vase(self, right_half: Sequence[Point], colour: Colour | None = None) -> None:
        """A blob that is the same on both sides of the y axis."""
        self.blob([*right_half, *((-x, y) for x, y in reversed(right_half))], colour)

    def line(self, points: Sequence[Point], width: float, colour: Colour | None = None, bend: bool = False) -> None:
        """An open line. With `bend`, three points make a curve."""
        if self.manner == "silhouette":
            colour = WHITE if colour is None else BLACK
        elif self.manner == "line":
            colour = BLACK
        path = f"M{_joined(points[:1])} {'Q' if bend else 'L'}{_joined(points[1:])}"
        self.parts.append(f'<path d="{path}" fill="none" stroke="{_css(colour or self.pen)}" stroke-width="{width}"/>')

    @contextmanager
    def moved(self, transform: str) -> Iterator[None]:
        self.parts.append(f'<g transform="{transform}">')
        yield
        self.parts.append("</g>")

    def both_sides(self) -> Iterator[int]:
        """Loop over this to draw once as given and once mirrored."""
        for side in (1, -1):
            with self.moved(f"scale({side},1)"):
                yield side

    @contextmanager
    def inside(self, x: float, y: float, rx: float, ry: float) -> Iterator[None]:
        """Clip to an oval."""
        name = f"clip{len(self.parts)}"
        self.parts.append(f'<clipPath id="{name}"><ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}"/></clipPath>')
        self.parts.append(f'<g clip-path="url(#{name})">')
        yield
        self.parts.append("</g>")

    def glyph(self, px: int = GLYPH_PX) -> Array:
        body = f'<g stroke-linecap="round" stroke-linejoin="round">{"".join(self.parts)}</g>'
        return rasterise(body, "-66 -66 132 132", px)
