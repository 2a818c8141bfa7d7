// Drawing cells that no photo shows.
import { svg } from "../dom.js";
import { DIRECTIONS } from "../photo/geometry.js";
import { PAINTS } from "../photo/marks.js";

export const UNIT = 100; // a pitch: browsers draw text badly at sizes below one pixel
const SPARE_COLOURS = ["red", "blue", "green", "purple", "orange", "black"];

export const same = (a, b) => String(a) === String(b);
export const turned = ([q, r], turn) => (turn ? turned([-r, q + r], turn - 1) : [q, r]);
export const beside = ([q, r], side) => [q + DIRECTIONS[side][0], r + DIRECTIONS[side][1]];

export function hexagon(cell) {
  const center = [(cell[0] + cell[1] / 2) * UNIT, (cell[1] * Math.sqrt(3) * UNIT) / 2];
  const corner = (side) =>
    [Math.cos, Math.sin].map((part, axis) => center[axis] + (part(((side + 0.5) * Math.PI) / 3) * UNIT) / Math.sqrt(3));
  return { cell, center, corners: DIRECTIONS.map((_, side) => corner(side)) };
}

export const polygon = (cell, attributes) => svg("polygon", { points: hexagon(cell).corners.join(" "), ...attributes });

/** A `viewBox` round the cells. */
export function box(cells) {
  const [x, y] = [0, 1].map((axis) => cells.map((cell) => hexagon(cell).center[axis]));
  const [left, top] = [Math.min(...x) - 0.65 * UNIT, Math.min(...y) - 0.65 * UNIT];
  return [left, top, Math.max(...x) + 0.65 * UNIT - left, Math.max(...y) + 0.65 * UNIT - top].join(" ");
}

/** The name of a player's colour: as the photos showed it, or else one that nobody has. */
export function colourOf({ details: { colours } }, player) {
  const spare = SPARE_COLOURS.filter((name) => !colours.includes(name));
  return PAINTS.has(colours[player]) ? colours[player] : spare[player % spare.length];
}
