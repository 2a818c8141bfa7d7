// The values that we had to assume, as controls that change an edition's keys in place.
import { button, field, h, redraw, svg } from "../dom.js";
import { note } from "../page/parts.js";
import { spots } from "../photo/picture.js";
import { knows } from "../words.js";
import { box, hexagon, polygon, same } from "./hexes.js";
import { t } from "./words.js";

/** @type {(cell: number[]) => number} */
const steps = ([q, r]) => Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));
const SIZE_OF = { "radioactive-bees": steps, beerush: ([q, r]) => q * q + q * r + r * r };
const FARTHEST = 12; // steps from the middle, which the largest board reaches
const SHAPE_REACH = 2;

const span = [...Array(2 * FARTHEST + 1).keys()].map((at) => at - FARTHEST);
const everyCell = span.flatMap((r) => span.map((q) => [q, r]));

/** Cells that a tap adds or takes away, with a ring of empty ones round them. */
function cellPicker(title, cells, change, fixed = undefined) {
  const has = (cell) => cells.some((each) => same(each, cell));
  const reach = Math.max(SHAPE_REACH, ...cells.map((cell) => steps(cell) + 1));
  const all = everyCell.filter((cell) => steps(cell) <= reach);
  const toggle = ({ cell }) =>
    same(cell, fixed) || change(has(cell) ? cells.filter((each) => !same(each, cell)) : [...cells, cell]);
  const describe = ({ cell }) => t(has(cell) ? "cellIn" : "cellOut", { cell });
  const look = (cell) => (same(cell, fixed) ? "bee" : has(cell) ? "in" : "cell");
  const marks = svg(
    "g",
    { class: "marks", "aria-hidden": true },
    all.map((cell) => polygon(cell, { class: look(cell) })),
  );
  const picture = svg(
    "svg",
    { viewBox: box(all), role: "group", "aria-label": title },
    marks,
    spots(all.map(hexagon), describe, toggle, title),
  );
  return h("div", { class: "table plan" }, picture);
}

/** Controls for one game's `keys`. `changed` is told of each change; the server checks the whole when it is saved. */
export function editionControls(game, keys, changed) {
  const root = h("div", { class: "stack" });
  const set = (table, name, value, again = true) => {
    table[name] = value;
    changed();
    if (again) draw();
  };
  const input = (table, name, label, parse = (text) => /** @type {unknown} */ (text), key = name) => {
    const onchange = ({ target }) => set(table, name, parse(target.value), name === "board");
    const value = name === "board" && Array.isArray(table.board) ? "" : [table[name] ?? 0].flat().join(" ");
    return field(
      label,
      h("input", {
        value,
        onchange,
        inputmode: Array.isArray(table[name]) && name !== "board" ? "text" : "numeric",
        "data-key": key,
      }),
    );
  };
  const numbers = (...names) =>
    h(
      "div",
      { class: "fields" },
      names.map((name) => input(keys, name, t(`key.${name}`))),
    );
  const list = (name) => input(keys, name, t(`key.${name}`), (text) => text.split(/[\s,;]+/).filter(Boolean));

  const board = () => {
    const cells = Array.isArray(keys.board)
      ? keys.board
      : everyCell.filter((cell) => SIZE_OF[game](cell) <= keys.board);
    return [
      input(keys, "board", t(`key.board.${game}`)),
      cellPicker(t("theBoard"), cells, (now) => set(keys, "board", now)),
      note(t("boardCells", { n: cells.length })),
    ];
  };
  const shape = ([name, cells]) => {
    const title = knows(`shape.${name}`) ? t(`shape.${name}`) : name;
    const hands = Object.entries(keys.hands).map(([n, hand]) =>
      input(hand, name, t("withPlayers", { n: Number(n) }), undefined, `${name}-${n}`),
    );
    const picker = cellPicker(title, cells, (now) => set(keys.shapes, name, now), cells[0]);
    return h(
      "details",
      { "data-key": `shape-${name}` },
      h("summary", {}, title),
      h("div", { class: "stack" }, picker, note(t("shapeHint")), h("div", { class: "fields" }, hands)),
    );
  };
  const addShape = () =>
    set(keys.shapes, `shape ${Object.keys(keys.shapes).length + 1}`, [
      [0, 0],
      [1, 0],
    ]);
  const own = {
    "radioactive-bees": () => [
      numbers("covered_bee", "covered_ring", "ring_points", "queen_rings"),
      Object.entries(keys.shapes).map(shape),
      button(t("addShape"), addShape, { "data-key": "add-shape" }),
    ],
    beerush: () => [numbers("cells_to_win"), list("draw_cards"), list("erase_cards")],
  };
  const draw = () => redraw(root, note(t("assumed")), own[game](), board());
  draw();
  return root;
}
