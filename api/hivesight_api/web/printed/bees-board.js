// The board of Radioactive Bees, drawn from the match's own memory of the layers.
import { h, svg } from "../dom.js";
import { DIRECTIONS } from "../photo/geometry.js";
import { label, paint, ring, sidePath } from "../photo/marks.js";
import { beside, box, colourOf, hexagon, polygon, same, turned, UNIT } from "./hexes.js";

export const cellsOf = (shapes, { shape, cell, turn }) =>
  shapes[shape].map((each) => turned(each, turn)).map(([q, r]) => [cell[0] + q, cell[1] + r]);

export function bee(cell, rings) {
  const [x, y] = hexagon(cell).center;
  return [ring([x, y], 0.22 * UNIT, "bee"), svg("text", { x, y, "font-size": 0.3 * UNIT, class: "rings" }, rings)];
}

function laidTile(match, { cells, player, rings, layer }) {
  const outer = (cell, side) => !cells.some((each) => same(each, beside(cell, side)));
  const d = cells.flatMap((cell) =>
    DIRECTIONS.map((_, side) => (outer(cell, side) ? sidePath(hexagon(cell), side) : "")),
  );
  const fill = paint(colourOf(match, player));
  return [
    cells.map((cell) => polygon(cell, { fill, stroke: fill })),
    svg("path", { d: d.join(""), class: "border" }),
    bee(cells[0], rings),
    cells.map(hexagon).map(({ center: [x, y] }) => label([x, y + 0.38 * UNIT], 0.2 * UNIT, "▲".repeat(layer - 1))),
  ];
}

/** `over` is drawn on the tiles, and `spots` take the taps. */
export function beesBoard(match, laid, title, over, spots) {
  const cells = match.choices.board;
  const marks = [
    cells.map((cell) => polygon(cell, { class: "cell" })),
    laid.map((tile) => laidTile(match, tile)),
    over,
  ];
  const picture = svg("g", { class: "marks", "aria-hidden": true }, marks);
  const attributes = { viewBox: box(cells), role: spots ? "group" : "img", "aria-label": title };
  return h("div", { class: "table plan" }, svg("svg", attributes, picture, spots));
}
