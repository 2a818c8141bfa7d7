// A match of Radioactive Bees: a photo after each turn, or a board to tap each tile on.
/** @import { Match, Session } from "../match/session.js" */
import { button, field, form, h, select, svg } from "../dom.js";
import { nameOf, sideOptions } from "../match/names.js";
import { buttonRow, card, note } from "../page/parts.js";
import { paint, paintName, ring, swatch } from "../photo/marks.js";
import { spots } from "../photo/picture.js";
import { knows, signed } from "../words.js";
import { bee, beesBoard, cellsOf } from "./bees-board.js";
import { editionFields, editionFrom } from "./edition.js";
import { box, colourOf, hexagon, polygon, same, UNIT } from "./hexes.js";
import { t } from "./words.js";

const GAME = "radioactive-bees";

const shapeName = (shape) => (knows(`shape.${shape}`) ? t(`shape.${shape}`) : shape);
const sameKind = (a, b) => a.shape === b.shape && a.rings === b.rings;

/** What this phone is about to lay. It is forgotten when the match moves on. @param {Session} session */
function aiming({ match, local }) {
  if (local.version !== match.version) {
    const player = match.due ?? 0;
    const held = match.choices.moves[0] ?? match.choices.hands[player][0];
    Object.assign(local, { version: match.version, player, held, pending: null });
  }
  return local;
}

/** @param {Session} session */
const legalMoves = (session) => session.match.choices.moves.filter((move) => sameKind(move, aiming(session).held));

/** A tap puts the bee on a cell, turned a legal way if there is one. Another tap there takes the next. */
function aim(/** @type {Session} */ session, cell) {
  const local = aiming(session);
  const turns = legalMoves(session).flatMap((move) => (same(move.cell, cell) ? [move.turn] : []));
  const now = same(local.pending?.cell, cell) ? local.pending.turn : -1;
  const turn = turns.find((each) => each > now) ?? turns[0] ?? (now + 1) % 6;
  local.pending = { shape: local.held.shape, rings: local.held.rings, cell, turn };
  session.draw();
}

/** @param {Session} session */
function board(session) {
  const { match } = session;
  const { laid, shapes } = match.choices;
  const { pending, player } = aiming(session);
  const dot = ({ center }) => ring([center[0], center[1] - 0.36 * UNIT], 0.08 * UNIT, "free");
  const fill = paint(colourOf(match, player));
  const over = [
    legalMoves(session).map(({ cell }) => dot(hexagon(cell))),
    pending && cellsOf(shapes, pending).map((cell) => polygon(cell, { class: "pending", fill })),
    pending && bee(pending.cell, pending.rings),
  ];
  const cells = match.board.map(({ cell, height }) => ({ ...hexagon(cell), height }));
  const describe = ({ cell, height }) => t("cellName", { cell, n: height });
  return beesBoard(
    match,
    laid,
    t("theBoard"),
    over,
    spots(cells, describe, ({ cell }) => aim(session, cell), "tile"),
  );
}

/** @param {Session} session */
function hand(session) {
  const { match } = session;
  const local = aiming(session);
  const { pending, player } = local;
  const tiles = match.choices.hands[player];
  const set = (changes) => {
    Object.assign(local, changes);
    session.draw();
  };
  const choice = (tile) => {
    const cells = match.choices.shapes[tile.shape];
    const fill = paint(colourOf(match, player));
    const face = [
      svg(
        "svg",
        { viewBox: box(cells), class: "shape", "aria-hidden": true },
        cells.map((cell) => polygon(cell, { fill })),
      ),
      `${shapeName(tile.shape)} ×${tiles.filter((each) => sameKind(each, tile)).length}`,
      tile.rings > 0 && h("small", {}, t("beeWith", { n: tile.rings })),
    ];
    const attributes = { "aria-pressed": sameKind(tile, local.held), "data-key": `${tile.shape}-${tile.rings}` };
    return button(face, () => set({ held: tile, pending: null }), attributes);
  };
  const starter = ({ target }) =>
    set({ player: Number(target.value), held: match.choices.hands[target.value][0], pending: null });
  const rotate = () => set({ pending: { ...pending, turn: (pending.turn + 1) % 6 } });
  const lay = () => session.enter({ ...pending, player });
  return [
    buttonRow(
      button(t("rotate"), rotate, { disabled: !pending, "data-key": "rotate" }),
      button(t("lay"), lay, { class: "main", disabled: !pending, "data-key": "lay" }),
    ),
    h(
      "div",
      { class: "choices" },
      tiles.filter((tile, at) => tiles.findIndex((each) => sameKind(each, tile)) === at).map(choice),
    ),
    !match.choices.laid.length &&
      field(t("whoStarts"), select(sideOptions(match), player, { onchange: starter, "data-key": "starter" })),
    note(t("beeHint")),
  ];
}

/** The round that has just ended, with the bees that gained a ring. @param {Match} match */
function roundEnd(match) {
  const { round, bees, laid } = match.choices.last_round;
  const gained = bees.map(({ cell, rings }) => [ring(hexagon(cell).center, 0.34 * UNIT, "gained"), bee(cell, rings)]);
  const line = ([player, name]) => {
    const n = bees.filter((each) => each.player === player).length;
    return h("li", {}, swatch(colourOf(match, player)), t("ringsGained", { name, n }));
  };
  return card(
    t("roundOver", { n: round }),
    h("ul", {}, sideOptions(match).map(line)),
    beesBoard(match, laid, t("beesThatGained"), gained),
    note(t(match.finished ? "queenMade" : "putRingsOn")),
  );
}

/** @param {Match} match */
function passesNote(match) {
  const passes = /** @type {number[]} */ (match.moves.findLast((move) => !move.taken_back)?.details.passes ?? []);
  return passes.map((player) =>
    h("p", { class: "status", role: "status" }, t("passes", { name: nameOf(match, player) })),
  );
}

/** @type {import("../games/game.d.ts").MatchPart} */
export default {
  seats: [1, 4],
  setupFields: (setup) => editionFields(GAME, setup?.edition),
  setupFrom: editionFrom,
  advice: () => t("beesAdvice"),
  panel(session) {
    const { match } = session;
    const ended = match.choices.last_round && (match.finished || !match.choices.laid.length);
    return [ended && roundEnd(match), !match.finished && card(null, passesNote(match), board(session), hand(session))];
  },
  sideDetail({ match }, player) {
    const covering = /** @type {any[]} */ (match.details.rounds).reduce(
      (sum, round) => sum + round.covering[player],
      0,
    );
    const values = { covering, rings: match.choices.ring_points[player] };
    return h("small", {}, swatch(colourOf(match, player)), t(match.finished ? "pointsAtEnd" : "pointsSoFar", values));
  },
  moveText(match, { player, details }) {
    const { shape, layer, covered = [], passes = [], round_end: end } = /** @type {any} */ (details);
    const name = (who) => nameOf(match, who);
    return [
      shape && `${name(player)}: ${shapeName(shape)}${layer ? `, ${t("layer", { n: layer })}` : ""}`,
      ...covered.map((each) => t("covers", { name: name(each.player), points: signed(each.points) })),
      ...passes.map((who) => t("passes", { name: name(who) })),
      end ? t("roundOver", { n: end.round }) : !shape && t("roundEndPhoto"),
    ]
      .filter(Boolean)
      .join(" · ");
  },
  /** A photo that no move explains may be the only one of its round. */
  offer(view, offer) {
    if (!offer.refusal) return null;
    const { match } = offer;
    const { awards } = /** @type {any} */ (view.reading.boards[0]);
    const known = (owner) => /** @type {string[]} */ (match.details.colours).indexOf(owner);
    const whose = ({ owner }, at) =>
      field(
        h("span", {}, swatch(owner), paintName(owner)),
        select(sideOptions(match), known(owner) < 0 ? at : known(owner), { name: "owner" }),
      );
    const save = (data) => offer.enter({ position: true, owners: data.getAll("owner").map(Number) });
    return [
      button(t("addToMatch"), () => offer.enter(), { "data-key": "enter" }),
      form(save, h("div", { class: "fields" }, awards.map(whose)), h("button", { class: "main" }, t("countRings"))),
    ];
  },
};
