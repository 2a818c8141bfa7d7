// Hive on the page.
import { announce, field, form, h, redraw, select } from "../dom.js";
import { choices, editTile } from "../photo/editor.js";
import { allTiles, cellPoint, radius, tileAt } from "../photo/geometry.js";
import { faults, label } from "../photo/marks.js";
import { ask } from "../server.js";
import { t } from "../words.js";
import match, { pieceName } from "./hive-match.js";

const INSECTS = "QSBGAMLP";
const HEIGHTS = [1, 2, 3, 4, 5, 6, 7];

function hiveMarks(board) {
  return [
    faults(board),
    board.tiles.map((tile) =>
      label(
        [tile.center[0], tile.center[1] + radius(tile) * 0.4],
        radius(tile) * 0.42,
        tile.piece + (tile.height > 1 ? ` ↑${tile.height}` : ""),
      ),
    ),
  ];
}

function hiveLines(board) {
  const queens = Object.entries(board.free_sides)
    .filter(([, free]) => free !== null)
    .map(([colour, free]) => {
      const queen = `${colour}Q`;
      const holds = (tile) =>
        tile.piece === queen ||
        board.buried.some(({ cell, candidates }) => tileAt(board, cell) === tile && String(candidates[0]) === queen);
      return [t("freeSides", { piece: pieceName(queen) }), String(free), board.tiles.filter(holds)];
    });
  return [...queens, [t("pinned"), String(board.pinned.length), board.pinned.map((cell) => tileAt(board, cell))]];
}

/** What lies at one level of a stack. The pieces that the rest of the table allows come first. */
function underChoice(view, tile, under, level) {
  const likely =
    view.reading.boards[0].buried.find(({ cell }) => String(cell) === String(tile.cell))?.candidates[level] ?? [];
  const pieces = new Set([...likely, ...[..."wb"].flatMap((colour) => [...INSECTS].map((insect) => colour + insect))]);
  const onchange = ({ target }) => under.splice(level, 1, target.value || null);
  const options = [["", t("unknown")], ...[...pieces].map((piece) => [piece, pieceName(piece)])];
  return field(t("under", { n: level + 1 }), select(options, under[level] ?? "", { onchange }));
}

async function showMoves(view, index) {
  const tile = allTiles(view.reading)[index];
  const judged = await ask("POST", `score?to_move=${tile.piece[0]}`, view.reading);
  const board = /** @type {import("../api.d.ts").Schemas["HiveBoard"]} */ (judged.boards[0]);
  const targets = (board.moves ?? [])
    .filter(({ start }) => String(start) === String(tile.cell))
    .map(({ end }) => cellPoint(board, end));
  const text = t("moves", { piece: pieceName(tile.piece), n: targets.length });
  view.set({ mover: { index, targets, text }, chosen: tile.center, lit: null });
  announce(text);
}

/** The top piece, the height and all that lies below, saved as one correction. */
function controls(view, tile, _, change) {
  if (!tile.piece) return null;
  const draft = { colour: tile.piece[0], insect: tile.piece[1], height: tile.height };
  const under = HEIGHTS.map((_, level) => tile.under[level] ?? null);
  const below = () => under.slice(0, draft.height - 1);
  const fields = h("div", { class: "stack" });
  const choice = (name, values, label) =>
    choices(t(name), values, draft[name], label, (value) => {
      draft[name] = value;
      draw();
    });
  const draw = () =>
    redraw(
      fields,
      choice("insect", [...INSECTS], (letter) => t(`insect.${letter}`)),
      choice("colour", ["w", "b"], (letter) => t(`colour.${letter}`)),
      choice("height", HEIGHTS, String),
      below()
        .map((_, level) => underChoice(view, tile, under, level))
        .reverse(),
    );
  draw();
  const save = () => change({ piece: draft.colour + draft.insect, height: draft.height, under: below() });
  return form(save, fields, h("button", { class: "main pinned" }, t("save")));
}

/** @type {import("./game.d.ts").Game} */
export default {
  match,
  margin: 1.2,
  hint: "tapForMoves",
  notes: (view) => (view.session ? [] : ["hiveNote"]),
  describe: (tile) => [tile.piece ? pieceName(tile.piece) : t("faceDown")],
  controls,
  marks: hiveMarks,
  headline: (board) => t(`status.${board.status}`),
  lines: (_, board) => hiveLines(board),
  tap: (view, index) => (allTiles(view.reading)[index].cell ? showMoves : editTile)(view, index),
};
