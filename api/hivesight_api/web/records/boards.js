// Tiles on a lattice, drawn from above.
import { h, svg } from "../dom.js";
import { pieceName, t } from "./words.js";

document.head.append(h("link", { rel: "stylesheet", href: new URL("boards.css", import.meta.url).href }));

const PITCH = 100; // browsers draw text badly at sizes below one pixel
const RADIUS = (PITCH / Math.sqrt(3)) * 0.97;
const POWERS = { double: "2×", steal: "!", extra: "↻", wild: "✱" };
// Plain outlines within 10 units of their middle. Not every device has emoji.
const SYMBOLS = {
  flower: "M0-3a4 4 0 1 1 3 3a4 4 0 1 1-3 3a4 4 0 1 1-3-3a4 4 0 1 1 3-3z",
  jar: "M-5-8h10v3l2 2v11h-14v-11l2-2zM-5-5h10",
  hive: "M-9 8a9 16 0 0 1 18 0zM-8 2h16M-6-3h12",
  dipper: "M-8 8l9-9M-2-4l5-5l6 6l-5 5z",
  bear: "M-6-2a3 3 0 1 1 4-4h4a3 3 0 1 1 4 4a7 7 0 1 1-12 0zM0 3v1",
  bee: "M-9 3a9 5 0 1 0 18 0a9 5 0 1 0-18 0M-3-1v8M3-1v8M0-2c-9-9 9-9 0 0",
};

/** @typedef {number[]} Cell */
/** @type {(cell: Cell) => number[]} */
const centre = ([q, r]) => [(q + r / 2) * PITCH, (r * Math.sqrt(3) * PITCH) / 2];
/** @type {(from: number[], sixths: number, reach: number) => number[]} */
const out = ([x, y], sixths, reach) => [
  x + reach * Math.cos((sixths * Math.PI) / 3),
  y + reach * Math.sin((sixths * Math.PI) / 3),
];
const SIDES = [0, 1, 2, 3, 4, 5];
/** @type {(at: number[], name: string, radius?: number) => SVGElement} */
const hexagon = (at, name, radius = RADIUS) =>
  svg("polygon", { class: name, points: SIDES.map((side) => out(at, side + 0.5, radius)).join(" ") });
/** @type {(at: number[], name: string, text: string, angle: number) => SVGElement} */
const upright = ([x, y], name, text, angle) =>
  svg("text", { x, y, class: name, transform: `rotate(${-angle} ${x} ${y})` }, text);

/** The degrees by which the lattice is turned in the photo that the tiles were read from. */
function photoAngle(tiles) {
  const [first] = tiles;
  const last = tiles.at(-1);
  if (!first?.center || !last.center || first === last) return 0;
  const bearing = (a, b) => (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI;
  return bearing(first.center, last.center) - bearing(centre(first.cell), centre(last.cell));
}

/** @type {(cells: Cell[], angle: number) => string} */
function viewBox(cells, angle) {
  const points = (cells.length ? cells : [[0, 0]])
    .map(centre)
    .map(([x, y]) => out(out([0, 0], angle / 60, x), angle / 60 + 1.5, y));
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const [least, most] = [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis])));
    const size = Math.max(most - least + 1.4 * PITCH, 4.5 * PITCH);
    return [(least + most - size) / 2, size];
  });
  return [left, top, width, height].join(" ");
}

/** @type {(from: number[], to: number[], name: string) => SVGElement} */
function arrow(from, to, name) {
  const sixths = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 3) / Math.PI;
  const tip = out(to, sixths, -0.3 * PITCH);
  const d = `M${out(from, sixths, 0.25 * PITCH)}L${tip}M${out(tip, sixths + 2.5, 20)}L${tip}L${out(tip, sixths - 2.5, 20)}`;
  return svg("path", { d, class: `mark ${name}` });
}

/** @typedef {{ start?: Cell | null, end: Cell, wrong?: boolean }} Played */

/** @type {(move: Played, name: string) => any[]} */
const moveMarks = ({ start, end }, name) => [
  hexagon(centre(end), `mark ${name}`),
  start && [hexagon(centre(start), `mark left ${name}`, RADIUS * 0.9), arrow(centre(start), centre(end), name)],
];

function hivePiece({ cell, piece: known, number = "", height = 1 }, angle) {
  const piece = known ?? "??";
  const at = centre(cell);
  const below = Array.from({ length: height - 1 }, (_, level) => hexagon(at, "below", RADIUS * (1 - 0.09 * level)));
  return svg(
    "g",
    { class: `piece ${piece[0] === "b" ? "black" : "white"} insect-${piece[1]}` },
    known && svg("title", {}, pieceName(known)),
    below,
    hexagon(at, "face", RADIUS * (1 - 0.09 * (height - 1))),
    upright(at, "letter", piece[1] + number, angle),
    height > 1 && upright(out(at, -1.5 - angle / 60, 32), "tag", `↑${height}`, angle),
  );
}

function combTile({ cell, edges, power }, angle) {
  const at = centre(cell);
  const symbol = (name, side) =>
    svg("path", {
      class: "symbol",
      d: SYMBOLS[name],
      transform: `translate(${out(at, side, 0.34 * PITCH)}) rotate(${-angle})`,
    });
  const wedge = (name, side) =>
    svg("polygon", {
      class: `wedge ${name}`,
      points: [at, out(at, side - 0.5, RADIUS), out(at, side + 0.5, RADIUS)].join(" "),
    });
  return svg(
    "g",
    { class: "tile" },
    edges && svg("title", {}, edges.map((name) => t(`symbol.${name}`)).join(", ")),
    edges?.map(wedge),
    hexagon(at, "rim"),
    edges?.map(symbol),
    power && upright(at, "tag", POWERS[power], angle),
  );
}

/**
 * @typedef {object} Marks
 * @property {Played | null} [last] the move that led here
 * @property {{ piece: string, start: Cell | null, end: Cell } | null} [hint]
 * @property {Cell[]} [asked] stacks that a question is about, which get their cell's name
 * @property {Cell[]} [room] cells to keep in view, so that the board holds still from move to move
 * @property {boolean} [like] turns it as it lay in the photo
 */

/** Tiles of Honeycombs or pieces of Hive. @type {(tiles: any[], marks?: Marks) => SVGElement} */
export function drawBoard(tiles, { last, hint, asked = [], room = [], like } = {}) {
  const angle = like ? photoAngle(tiles) : 0;
  const draw = (tile) => (tile.edges ? combTile : hivePiece)(tile, angle);
  const named = (cell) => upright(out(centre(cell), 1.5 - angle / 60, 42), "tag", String(cell), angle);
  const layers = [
    tiles.map(draw),
    last && moveMarks(last, last.wrong ? "wrong" : "last"),
    hint && !hint.start && svg("g", { class: "ghost" }, draw({ cell: hint.end, piece: hint.piece })),
    hint && moveMarks(hint, "best"),
    asked.map((cell) => [hexagon(centre(cell), "mark best"), named(cell)]),
  ];
  const cells = [...tiles.map((tile) => tile.cell), ...room, ...[hint?.end, last?.start].filter(Boolean)];
  const label = t("replay.tiles", { n: tiles.length });
  return svg(
    "svg",
    { class: "sketch", viewBox: viewBox(cells, angle), role: "img", "aria-label": label },
    svg("g", { transform: `rotate(${angle})` }, layers),
  );
}
