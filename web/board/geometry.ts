// Hexagons, in a photo's pixels or in a drawing's units.
import type { Board, Cell, Hex, Point, Reading } from "../shared/types";

/** Left, top, width and height. */
export type Frame = [number, number, number, number];

/** Between the middles of two drawn cells. Browsers draw text badly at sizes below one unit. */
export const PITCH = 100;
export const SIDES = [0, 1, 2, 3, 4, 5];
/** In place of a side. */
export const CENTRE = 6;

export const same = (a: unknown, b: unknown) => String(a) === String(b);
export const turned = ([q, r]: Cell, turns: number): Cell => (turns ? turned([-r, q + r], turns - 1) : [q, r]);
export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
export const beside = (cell: Cell, side: number) => plus(cell, turned([1, 0], side));
export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const between = (a: Point, b: Point, share: number) => plus(a, [(b[0] - a[0]) * share, (b[1] - a[1]) * share]);
/** The point that lies `reach` away, at so many sixths of a turn from the right. */
export const out = (from: Point, sixths: number, reach: number) =>
  plus(from, [reach * Math.cos((sixths * Math.PI) / 3), reach * Math.sin((sixths * Math.PI) / 3)]);

/** A cell as it is drawn. */
export function hexagon(cell: Cell): Hex {
  const center: Point = [(cell[0] + cell[1] / 2) * PITCH, (cell[1] * Math.sqrt(3) * PITCH) / 2];
  return { cell, center, corners: SIDES.map((side) => out(center, side + 0.5, PITCH / Math.sqrt(3))) };
}

export const radius = (hex: Hex) => hex.corners.reduce((sum, corner) => sum + distance(corner, hex.center), 0) / 6;
export const outline = (hex: Hex, share = 1) =>
  `M${hex.corners.map((at) => between(hex.center, at, share)).join(" ")}Z`;
export const ends = (hex: Hex, side: number) => [hex.corners[(side + 5) % 6], hex.corners[side]] as const;
export const sidePath = (hex: Hex, side: number) => `M${ends(hex, side).join("L")}`;
/** A point on the way from a tile's centre to one of its sides, which is at 1. */
export const towards = (hex: Hex, side: number, share: number) =>
  between(hex.center, between(...ends(hex, side), 0.5), share);

export const allTiles = (reading: Reading) => [...reading.boards.flatMap((board) => board.tiles), ...reading.loose];
export const tileAt = <T extends { cell: Cell }>(tiles: T[], cell: Cell) => tiles.find((tile) => same(tile.cell, cell));
export const tilesAt = (board: Board, cells: Cell[]) => cells.flatMap((cell) => tileAt(board.tiles, cell) ?? []);
export const nearest = <T>(items: T[], to: Point, place: (item: T) => Point) =>
  items.reduce((best, item) => (distance(place(item), to) < distance(place(best), to) ? item : best));

/** The empty cells beside a photo's tiles, each reckoned from its lowest neighbour. */
export function emptyCells(tiles: (Hex & { height?: number })[]) {
  const cells = new Map<string, Hex>();
  for (const tile of [...tiles].sort((a, b) => (b.height ?? 1) - (a.height ?? 1))) {
    for (const side of SIDES) {
      const [cell, center] = [beside(tile.cell, side), towards(tile, side, 2.05)];
      const corners = tile.corners.map(([x, y]) => plus(center, [x - tile.center[0], y - tile.center[1]]));
      if (!tileAt(tiles, cell)) cells.set(String(cell), { cell, center, corners });
    }
  }
  return [...cells.values()];
}

/** Any cell of a photo's board, or beside it. */
export const placeOf = (tiles: Hex[], cell: Cell) => tileAt(tiles, cell) ?? tileAt(emptyCells(tiles), cell);

/** Round the hexagons with a `margin`, and at least `least` each way. */
export function frameOf(hexes: Hex[], margin: number, least = 0): Frame {
  const points = (hexes.length ? hexes : [hexagon([0, 0])]).flatMap((hex) => hex.corners);
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const [low, high] = [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis])));
    const size = Math.max(high - low + 2 * margin, least);
    return [(low + high - size) / 2, size];
  });
  return [left, top, width, height];
}
