// From a photo of Hive to a game that engines and sites take up, and to a best move.
import { button, field, h, redraw, select, tick } from "../dom.js";
import { ask } from "../server.js";
import { drawBoard } from "./boards.js";
import { analysisLink, gameString, hintText, remarks, saveButton } from "./forms.js";
import { pieceName, t } from "./words.js";

/** The last answer, which outlives the redrawing of the view around it. */
let kept = { key: "", side: "", all: false, answer: /** @type {any} */ (null), said: new Map() };

/** A choice for each buried piece that is neither known nor follows from the rest. */
function buriedChoices(board, changed) {
  return board.buried.flatMap(({ cell, candidates }) => {
    const tile = board.tiles.find((each) => String(each.cell) === String(cell));
    return candidates.flatMap((kinds, level) => {
      if (tile.under[level] || kinds.length < 2) return [];
      const key = `${cell} ${level}`;
      const onchange = ({ target }) => changed(kept.said.set(key, target.value));
      const options = [["", "…"], ...kinds.map((kind) => [kind, pieceName(kind)])];
      const name = t(tile.height > 2 ? "analysis.underAt" : "analysis.under", {
        piece: pieceName(tile.piece),
        n: level + 1,
      });
      const control = select(options, kept.said.get(key) ?? "", { onchange, "data-key": `buried ${key}` });
      return [{ tile, node: field(`${name} (${cell})`, control) }];
    });
  });
}

function withBuried(reading) {
  const said = (tile) => tile.under.map((piece, level) => piece ?? (kept.said.get(`${tile.cell} ${level}`) || null));
  const tiles = reading.boards[0].tiles.map((tile) => ({ ...tile, under: said(tile) }));
  return { ...reading, boards: [{ tiles }] };
}

/** @param {any} reading @returns {HTMLElement | null} */
export function analysisPanel(reading) {
  const [board] = reading.boards;
  if (!board?.buried) return null;
  const key = JSON.stringify(board.tiles);
  if (kept.key !== key) kept = { key, side: "", all: false, answer: null, said: new Map() };
  const panel = h("section", { class: "card" });
  const query = () => new URLSearchParams({ to_move: kept.side, all_expansions: String(kept.all) });

  async function search() {
    kept.answer = null;
    draw(Boolean(kept.side));
    const [mine, asked] = [kept, String(query())];
    try {
      const record = kept.side && (await ask("POST", `made-up-records?${query()}`, withBuried(reading)));
      if (record && mine === kept && asked === String(query())) kept.answer = { record };
    } finally {
      draw();
    }
  }

  async function advise() {
    const { answer } = kept;
    answer.hint = await ask("POST", `best-moves?${query()}`, withBuried(reading));
    draw();
  }

  const found = ({ record, hint }) => [
    h(
      "div",
      { class: "row even" },
      analysisLink(t("record.analyse"), record.link),
      saveButton(record.pgn, "made-up.pgn"),
      record.status === "in-progress" && button(t("hint.ask"), advise, { "data-key": "hint" }),
    ),
    hint && [
      h("p", { role: "status" }, h("b", {}, hintText(hint))),
      drawBoard(board.tiles, { hint: hint.move, like: true }),
    ],
    remarks(record),
    gameString(record.uhp),
  ];

  function draw(searching = false) {
    const choices = buriedChoices(board, () => (unsaid() ? draw() : search()));
    const side = (colour) => {
      const choose = () => {
        kept.side = colour;
        return search();
      };
      return button(t(`analysis.turn.${colour}`), choose, {
        "aria-pressed": kept.side === colour,
        "data-key": `turn ${colour}`,
      });
    };
    const expand = ({ target }) => {
      kept.all = target.checked;
      return search();
    };
    redraw(
      panel,
      h("h2", {}, t("analysis.title")),
      !kept.answer && h("p", { class: "faint" }, t("analysis.help")),
      choices.length > 0 &&
        !kept.answer &&
        drawBoard(board.tiles, { asked: choices.map(({ tile }) => tile.cell), like: true }),
      choices.map(({ node }) => node),
      tick(t("analysis.expansions"), { checked: kept.all, onchange: expand, "data-key": "expansions" }),
      h("div", { class: "row even" }, ["w", "b"].map(side)),
      searching && h("progress", { "aria-label": t("analysis.searching") }),
      kept.answer && found(kept.answer),
    );
  }

  const unsaid = () => buriedChoices(board, null).length > [...kept.said.values()].filter(Boolean).length;
  draw();
  return panel;
}
