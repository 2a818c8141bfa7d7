// A reading in words: its doubts, and each board's total with the sum behind it.
import { button, h } from "./dom.js";
import { CENTRE, editTile, nameSymbols } from "./editor.js";
import { allTiles, DIRECTIONS, distance, nearest, radius, symbolPoint, tileAt } from "./geometry.js";
import { crop, pieceName } from "./picture.js";
import { signed, t, translated } from "./words.js";

const FROM_OPTIONS = ["dealt", "players", "removal"]; // these go when their cause does, and cannot be waved away
const FIRST_DOUBTS = 3;

function mend(view, doubt) {
  if (doubt.code === "bee" || doubt.code === "look-alike") return button(t("change"), () => nameSymbols(view));
  const tiles = allTiles(view.reading);
  const tile = nearest(tiles, doubt.center, (each) => each.center);
  if (distance(tile.center, doubt.center) > radius(tile)) return button(t("addTile"), () => view.edit({ op: "add", at: doubt.center }));
  const side = doubt.code === "power" ? CENTRE : nearest([0, 1, 2, 3, 4, 5], doubt.center, (each) => symbolPoint(tile, each));
  return button(t("change"), () => editTile(view, tiles.indexOf(tile), side));
}

export function doubtsCard(view) {
  const { reading } = view;
  const size = radius(allTiles(reading)[0]);
  const items = reading.doubts.map((doubt, index) => {
    const own = doubt.center && !FROM_OPTIONS.includes(doubt.code);
    return h("li", { class: "doubt" },
      own && crop(view.photo, reading, doubt.center, size * (["symbol", "bee", "look-alike"].includes(doubt.code) ? 0.45 : 1.3)),
      h("div", { class: "stack" },
        h("p", {}, translated("doubt", doubt.code, doubt.message)),
        own && h("div", { class: "row" }, mend(view, doubt), button(t("itIsRight"), () => view.edit({ op: "dismiss", doubt: index }), { "data-key": "dismiss" }))));
  });
  const rest = items.splice(FIRST_DOUBTS);
  return !reading.sure && h("section", { class: "card doubts" },
    h("div", { class: "row ends" }, h("h2", {}, t("toCheck", { n: reading.doubts.length })), h("p", {}, `${reading.boards.map(headline).join(", ")}?`)),
    h("ul", { class: "stack" }, items),
    rest.length > 0 && h("details", { "data-key": "doubts" }, h("summary", {}, t("more", { n: rest.length })), h("ul", { class: "stack" }, rest)));
}

function violationText(board, { rule, cells, message }) {
  if (rule !== "mismatch") return translated("rule", rule, message);
  const side = DIRECTIONS.findIndex(([q, r]) => q === cells[1][0] - cells[0][0] && r === cells[1][1] - cells[0][1]);
  const [a, b] = [side, (side + 3) % 6].map((each, end) => t(`symbol.${tileAt(board, cells[end]).edges[each]}`));
  return t("rule.mismatch", { a, b });
}

function sumLines(reading, board) {
  const { score, explanation } = board;
  const tiles = (cells) => cells.map((cell) => tileAt(board, cell));
  return [
    [t("matches", { n: score.matches }), signed(score.matches), tiles(explanation.matches.flat())],
    [t("cores", { n: score.cores }), signed(5 * score.cores), tiles(explanation.cores)],
    score.forfeited && [t("singles", { n: score.forfeited }), signed(-score.forfeited), tiles(explanation.forfeited.flat())],
    score.unused && [t("unused", { n: score.unused }), signed(-score.unused), reading.loose],
    score.removed && [t("removed", { n: score.removed }), "0", tiles(explanation.removed)],
  ].filter(Boolean);
}

function hiveLines(board) {
  const queens = Object.entries(board.free_sides).filter(([, free]) => free !== null).map(([colour, free]) => {
    const queen = `${colour}Q`;
    const holds = (tile) => tile.piece === queen || board.buried.some(({ cell, candidates }) => tileAt(board, cell) === tile && String(candidates[0]) === queen);
    return [t("freeSides", { piece: pieceName(queen) }), String(free), board.tiles.filter(holds)];
  });
  return [...queens, [t("pinned"), String(board.pinned.length), board.pinned.map((cell) => tileAt(board, cell))]];
}

export const headline = (board) => (board.score ? `${board.score.total} ${t("points", { n: board.score.total })}` : t(`status.${board.status}`));

export function boardCard(view, board, index, ...more) {
  const { reading } = view;
  const lines = board.score ? sumLines(reading, board) : hiveLines(board);
  for (const violation of board.violations) {
    lines.push([`✕ ${violationText(board, violation)}`, "", violation.cells.map((cell) => tileAt(board, cell)), "bad"]);
  }
  const line = ([text, points, tiles, tone], row) => {
    const key = `line-${index}-${row}`;
    const attributes = { class: `line ${tone ?? ""}`, "aria-pressed": view.litKey === key, "data-key": key };
    return h("li", {}, button([h("span", {}, text), h("b", {}, points)], () => view.light(key, tiles), attributes));
  };
  const total = board.score?.total;
  return h("section", { class: "card" },
    reading.boards.length > 1 && h("h3", {}, t("comb", { n: index + 1 })),
    h("div", { class: "row ends" },
      board.score ? h("h2", { class: "total" }, String(total).replace("-", "−"), h("small", {}, t("points", { n: total }))) : h("h2", {}, headline(board)),
      h("div", { class: "verdict" },
        h("p", { class: board.legal ? "good" : "bad" }, board.legal ? `✓ ${t("legal")}` : `✕ ${t("notLegal")}`),
        h("p", { class: "faint" }, t(reading.confirmed ? "confirmed" : reading.sure ? "sure" : "notSure")))),
    h("ul", {}, lines.map(line)),
    reading.mode === "big" && h("p", { class: "faint" }, t("bigNote")),
    reading.game === "hive" && h("p", { class: "faint" }, t("hiveNote")),
    more);
}
