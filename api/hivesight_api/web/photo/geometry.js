// Points are [x, y] in the pixels of the reading's photo.
export const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [0, -1],
  [1, -1],
];
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const radius = (tile) => tile.corners.reduce((sum, corner) => sum + distance(corner, tile.center), 0) / 6;
export const allTiles = (reading) => [...reading.boards.flatMap((board) => board.tiles), ...reading.loose];
export const tileAt = (board, cell) => board.tiles.find((tile) => String(tile.cell) === String(cell));

/** A point on the way from a tile's centre to one of its sides, which is at 1. */
export const towards = (tile, side, share) =>
  between(tile.center, between(tile.corners.at(side - 1), tile.corners[side], 0.5), share);
export const symbolPoint = (tile, side) => towards(tile, side, 0.65);

export function nearest(items, point, place) {
  return items.reduce((best, item) => (distance(place(item), point) < distance(place(best), point) ? item : best));
}

/** Outlines of the empty cells beside a board. */
export function emptyCells(board) {
  const cells = new Map();
  for (const tile of board.tiles) {
    DIRECTIONS.forEach(([q, r], side) => {
      const cell = [tile.cell[0] + q, tile.cell[1] + r];
      if (tileAt(board, cell)) return;
      const center = towards(tile, side, 2.05);
      const corners = tile.corners.map(([x, y]) => [
        center[0] + (x - tile.center[0]) * 0.85,
        center[1] + (y - tile.center[1]) * 0.85,
      ]);
      cells.set(String(cell), { center, corners });
    });
  }
  return [...cells.values()];
}

/** The middle of any cell of a board or beside it. An empty one is reckoned from a neighbour on the table, if it has one. */
export function cellPoint(board, cell) {
  const around = DIRECTIONS.map(([q, r], side) => [tileAt(board, [cell[0] - q, cell[1] - r]), side]).filter(
    ([tile]) => tile,
  );
  const [tile, side] = around.sort(([a], [b]) => a.height - b.height)[0] ?? [];
  return tileAt(board, cell)?.center ?? towards(tile, side, 2.05);
}
