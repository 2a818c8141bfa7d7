// The score sheet of Radioactive Bees: a board to tap each move on, which the server referees.
import { announce, button, field, form, h, redraw, svg } from "./dom.js";
import { editionPicker } from "./edition.js";
import { DIRECTIONS } from "./geometry.js";
import { label, paint, ring, sidePath, swatch } from "./marks.js";
import { spots } from "./picture.js";
import { ask } from "./server.js";
import { choices, go, orNull } from "./state.js";
import { knows, language, t } from "./words.js";

const COLOURS = ["red", "blue", "green", "purple"];
const UNIT = 100; // a pitch: browsers draw text badly at sizes below one pixel
const same = (a, b) => String(a) === String(b);

function hexagon(cell) {
  const center = [(cell[0] + cell[1] / 2) * UNIT, (cell[1] * Math.sqrt(3) * UNIT) / 2];
  const corners = DIRECTIONS.map((_, side) => [Math.cos, Math.sin].map((part, axis) => center[axis] + (part(((side + 0.5) * Math.PI) / 3) * UNIT) / Math.sqrt(3)));
  return { cell, center, corners };
}

const polygon = (cell, attributes) => svg("polygon", { points: hexagon(cell).corners.join(" "), ...attributes });
const turned = ([q, r], turn) => (turn ? turned([-r, q + r], turn - 1) : [q, r]);
const cellsOf = (game, { shape, cell, turn }) => game.shapes[shape].map((each) => turned(each, turn)).map(([q, r]) => [cell[0] + q, cell[1] + r]);

function box(cells) {
  const [x, y] = [0, 1].map((axis) => cells.map((cell) => hexagon(cell).center[axis]));
  const [left, top] = [Math.min(...x) - 0.65 * UNIT, Math.min(...y) - 0.65 * UNIT];
  return [left, top, Math.max(...x) + 0.65 * UNIT - left, Math.max(...y) + 0.65 * UNIT - top].join(" ");
}

function bee(cell, rings) {
  const [x, y] = hexagon(cell).center;
  return [ring([x, y], 0.22 * UNIT, "bee"), svg("text", { x, y, "font-size": 0.3 * UNIT, class: "rings" }, rings)];
}

function laidTile({ cells, player, rings, layer }) {
  const inside = (cell, [q, r]) => cells.some((each) => same(each, [cell[0] + q, cell[1] + r]));
  const d = cells.flatMap((cell) => DIRECTIONS.map((step, side) => (inside(cell, step) ? "" : sidePath(hexagon(cell), side)))).join("");
  return [
    cells.map((cell) => polygon(cell, { fill: paint(COLOURS[player]), stroke: paint(COLOURS[player]) })),
    svg("path", { d, class: "border" }),
    bee(cells[0], rings),
    cells.map(hexagon).map(({ center: [x, y] }) => label([x, y + 0.38 * UNIT], 0.2 * UNIT, "▲".repeat(layer - 1))),
  ];
}

const movesOf = ({ game, held }) => game.moves.filter(({ shape, rings }) => shape === held.shape && rings === held.rings);

/** A tap puts the bee on a cell, turned a legal way if there is one. Another tap there takes the next. */
function aim(view, cell) {
  const turns = movesOf(view).filter((move) => same(move.cell, cell)).map(({ turn }) => turn);
  const now = same(view.pending?.cell, cell) ? view.pending.turn : -1;
  view.pending = { ...view.held, cell, turn: turns.find((turn) => turn > now) ?? turns[0] ?? (now + 1) % 6 };
  view.draw();
}

function board(view) {
  const { game, pending } = view;
  const layers = (cell) => game.laid.filter(({ cells }) => cells.some((each) => same(each, cell))).length;
  return h("div", { class: "table bees" },
    svg("svg", { viewBox: box(game.board), role: "group", "aria-label": t("photoLabel") },
      svg("g", { class: "marks", "aria-hidden": true },
        game.board.map((cell) => polygon(cell, { class: "cell" })),
        game.laid.map(laidTile),
        !game.finished && movesOf(view).map(({ cell }) => hexagon(cell).center).map(([x, y]) => ring([x, y - 0.36 * UNIT], 0.07 * UNIT, "solid")),
        pending && [cellsOf(game, pending).map((cell) => polygon(cell, { class: "pending", fill: paint(COLOURS[game.due]) })), bee(pending.cell, pending.rings)]),
      !game.finished && spots(game.board.map(hexagon), ({ cell }) => t("cellName", { cell, n: layers(cell) }), ({ cell }) => aim(view, cell), "tile")));
}

function handCard(view) {
  const { game, held, pending } = view;
  const kinds = new Map();
  for (const tile of game.hands[game.due]) kinds.set(`${tile.shape}-${tile.rings}`, [...(kinds.get(`${tile.shape}-${tile.rings}`) ?? []), tile]);
  const choice = ([key, [tile, ...more]]) => {
    const cells = game.shapes[tile.shape];
    const pick = () => Object.assign(view, { held: tile, pending: null }).draw();
    return button([
      svg("svg", { viewBox: box(cells), class: "shape", "aria-hidden": true }, cells.map((cell) => polygon(cell, { fill: paint(COLOURS[game.due]) }))),
      `${knows(`shape.${tile.shape}`) ? t(`shape.${tile.shape}`) : tile.shape} ×${more.length + 1}`,
      tile.rings > 0 && h("small", {}, t("beeWith", { n: tile.rings })),
    ], pick, { "aria-pressed": tile.shape === held.shape && tile.rings === held.rings, "data-key": key });
  };
  const rotate = () => Object.assign(view, { pending: { ...pending, turn: (pending.turn + 1) % 6 } }).draw();
  return h("section", { class: "card" },
    h("h2", {}, swatch(COLOURS[game.due]), t("due", { name: game.players[game.due] })),
    h("div", { class: "row even" },
      button(t("rotate"), rotate, { disabled: !pending, "data-key": "rotate" }),
      button(t("lay"), () => view.send("moves", { ...pending, number: game.played }), { class: "main", disabled: !pending, "data-key": "lay" })),
    h("div", { class: "choices" }, [...kinds].map(choice)),
    h("p", { class: "faint" }, t("beeHint")));
}

function scoresCard({ game }) {
  const row = (title, values) => h("tr", {}, h("th", { scope: "row" }, title), values.map((value) => h("td", {}, value)));
  const winners = game.winners.map((player) => game.players[player]);
  return h("section", { class: "card" },
    game.finished && h("p", { class: "winner" }, t(winners.length > 1 ? "tie" : "winner", { name: winners.join(", ") })),
    h("div", { class: "scroll" },
      h("table", {},
        h("thead", {}, h("tr", {}, h("td", {}), game.players.map((name, player) => h("th", { scope: "col" }, swatch(COLOURS[player]), name)))),
        h("tbody", {},
          game.rounds.map(({ covering }, index) => row(t("round", { n: index + 1 }), covering)),
          row(t("ringPoints"), game.ring_points.map((points) => (game.finished ? points : `(${points})`)))),
        h("tfoot", {}, row(t("total"), game.totals)))));
}

function gameView(first) {
  const path = `bee-sheets/${first.id}`;
  const remove = () => confirm(t("reallyDelete")) && ask("DELETE", path).then(() => go("#bees"));
  const view = {
    root: h("div", { class: "stack result", tabindex: -1 }),
    draw: () => redraw(view.root,
      h("div", { class: "stack" }, board(view)),
      h("div", { class: "stack" },
        !view.game.finished && handCard(view),
        scoresCard(view),
        h("div", { class: "row even" },
          button(t("undo"), () => view.send("undo"), { disabled: !view.game.played, "data-key": "undo" }),
          h("a", { class: "button", href: "#bees" }, t("newSheet")),
          button(t("deleteSheet"), remove)))),
    show(game) {
      Object.assign(view, { game, held: { shape: game.moves[0]?.shape, rings: game.moves[0]?.rings }, pending: null }).draw();
      if (!game.finished) announce(t("due", { name: game.players[game.due] }));
    },
    async send(action, body) {
      view.show(await ask("POST", `${path}/${action}`, body).catch(async (error) => {
        if (error.code === "conflict") view.show(await ask("GET", path));
        throw error;
      }));
    },
  };
  view.show(first);
  return view.root;
}

export async function beeSheetView(id) {
  const game = id && (await orNull(ask("GET", `bee-sheets/${encodeURIComponent(id)}`)));
  if (game) return gameView(game);
  const start = async (data) => {
    const players = data.getAll("player").filter((name) => name.trim());
    go(`#bees/${(await ask("POST", "bee-sheets", { players, edition: choices.edition?.keys })).id}`);
  };
  const others = (await ask("GET", "bee-sheets?limit=100")).map((each) =>
    h("li", {}, button([h("span", {}, each.players.join(" · ")), h("b", {}, new Date(each.created).toLocaleDateString(language))], () => go(`#bees/${each.id}`), { class: "line" })));
  const name = (_, index) => field(t("player", { n: index + 1 }), h("input", { name: "player", maxlength: 60, autocomplete: "off", required: !index }));
  return h("div", { class: "stack narrow" },
    h("section", { class: "card" },
      h("h2", {}, t("beeSheet")),
      form(start, h("div", { class: "fields" }, COLOURS.map(name)), h("button", { class: "main" }, t("start"))),
      editionPicker()),
    others.length > 0 && h("section", { class: "card" }, h("h2", {}, t("otherSheets")), h("ul", {}, others)));
}
