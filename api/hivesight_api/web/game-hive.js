// Hive on the page.
import { announce, field, select } from "./dom.js";
import { choices, editTile } from "./editor.js";
import { allTiles, cellPoint, radius, tileAt } from "./geometry.js";
import { faults, label } from "./marks.js";
import { ask } from "./server.js";
import { t } from "./words.js";

const INSECTS = "QSBGAMLP";
const pieceName = (piece) => `${t(`insect.${piece[1]}`)} (${t(`colour.${piece[0]}`)})`;

function hiveMarks(board) {
  return [
    faults(board),
    board.tiles.map((tile) => label([tile.center[0], tile.center[1] + radius(tile) * 0.4], radius(tile) * 0.42, tile.piece + (tile.height > 1 ? ` ↑${tile.height}` : ""))),
  ];
}

function hiveLines(board) {
  const queens = Object.entries(board.free_sides).filter(([, free]) => free !== null).map(([colour, free]) => {
    const queen = `${colour}Q`;
    const holds = (tile) => tile.piece === queen || board.buried.some(({ cell, candidates }) => tileAt(board, cell) === tile && String(candidates[0]) === queen);
    return [t("freeSides", { piece: pieceName(queen) }), String(free), board.tiles.filter(holds)];
  });
  return [...queens, [t("pinned"), String(board.pinned.length), board.pinned.map((cell) => tileAt(board, cell))]];
}

/** What lies at one level of a stack. The pieces that the rest of the table allows come first. */
function underChoice(view, tile, level, change) {
  const likely = view.reading.boards[0].buried.find(({ cell }) => String(cell) === String(tile.cell))?.candidates[level] ?? [];
  const pieces = new Set([...likely, ...[..."wb"].flatMap((colour) => [...INSECTS].map((insect) => colour + insect))]);
  const onchange = ({ target }) => change({ under: tile.under.map((piece, each) => (each === level ? target.value || null : piece)) });
  const options = [["", t("unknown")], ...[...pieces].map((piece) => [piece, pieceName(piece)])];
  return field(t("under", { n: level + 1 }), select(options, tile.under[level] ?? "", { onchange }));
}

async function showMoves(view, index) {
  const tile = allTiles(view.reading)[index];
  const [board] = (await ask("POST", `score?to_move=${tile.piece[0]}`, view.reading)).boards;
  const targets = board.moves.filter(({ start }) => String(start) === String(tile.cell)).map(({ end }) => cellPoint(board, end));
  const text = t("moves", { piece: pieceName(tile.piece), n: targets.length });
  Object.assign(view, { mover: { index, targets, text }, lit: null, litKey: null }).draw();
  announce(text);
}

function controls(view, tile, _, change) {
  if (!tile.piece) return null;
  const [colour, insect] = tile.piece;
  return [
    choices(t("insect"), [...INSECTS], insect, (letter) => t(`insect.${letter}`), (letter) => change({ piece: colour + letter })),
    choices(t("colour"), ["w", "b"], colour, (letter) => t(`colour.${letter}`), (letter) => change({ piece: letter + insect })),
    choices(t("height"), [1, 2, 3, 4, 5, 6], tile.height, String, (height) => change({ height })),
    tile.under.map((_, level) => underChoice(view, tile, level, change)),
  ];
}

export default {
  margin: 2,
  hint: "tapForMoves",
  notes: () => ["hiveNote"],
  describe: (tile) => [tile.piece ? pieceName(tile.piece) : t("faceDown")],
  controls,
  marks: hiveMarks,
  headline: (board) => t(`status.${board.status}`),
  lines: (_, board) => hiveLines(board),
  tap: (view, index) => (allTiles(view.reading)[index].cell ? showMoves : editTile)(view, index),
};
