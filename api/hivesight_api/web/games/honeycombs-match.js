// A match of Honeycombs, in each of its modes.
/** @import { Offer } from "../match/offer.js" */
/** @import { Match, Session } from "../match/session.js" */
/** @import { PhotoView } from "../photo/view.js" */
/** @import { MatchPart } from "./game.d.ts" */
import { button, closeDialog, field, form, h, select, tick } from "../dom.js";
import { moveDialog, pointsField, saveButton, typedPoints } from "../match/moves.js";
import { nameOf, sideOptions } from "../match/names.js";
import { buttonRow, card, note } from "../page/parts.js";
import { photoButtons } from "../page/upload.js";
import { figure, signed, t } from "../words.js";

export const MODES = ["worker-bee", "big", "puzzle"];
export const HOUSE_RULES = ["removed-is-free", "only-tips-are-single", "unused-to-nearest"];
const MATCH_RULES = HOUSE_RULES.slice(0, 2); // a match knows its deal, and so has no use for the last
const TURNS = ["ordinary", "stolen", "bonus"];
const TILES_IN_BOX = 52;

const numberField = (label, name, value, max) =>
  field(label, h("input", { name, type: "number", min: 1, max, value, "data-key": name }));
const playerField = (label, match, player) => field(label, select(sideOptions(match), player, { name: "player" }));
/** @param {FormData} data @param {string} name */
const typedNumber = (data, name) => (data.get(name) ? Number(data.get(name)) : null);
const question = (legend, ...children) => h("fieldset", {}, h("legend", {}, legend), buttonRow(children));

/** The rounds that can take a score, from 1. @param {Match} match */
function roundsOf({ setup, details }) {
  return Array.from(
    { length: Math.max(setup.target ? 1 : setup.rounds, details.round_points.length) },
    (_, at) => at + 1,
  );
}

const roundOptions = (match) => roundsOf(match).map((n) => [n, t("round", { n })]);
/** @param {Match} match */
const scoreOf = (match, player, round) =>
  match.moves.findLast((move) => move.player === player && move.details.round === round && !move.taken_back);
/** @param {Match} match @returns {number | null} */
const pointsOf = (match, player, round) => match.details.round_points[round - 1]?.[player] ?? null;
const placeText = (match, player, round) => `${nameOf(match, player)}, ${t("round", { n: round })}`;
const scoreText = (match, player, round) =>
  `${placeText(match, player, round)}: ${figure(pointsOf(match, player, round) ?? "–")}`;

/** One side's round: type its points, photograph it, or correct what is there. @param {Session} session */
function scoreDialog(session, player, round) {
  const [move, photo] = [scoreOf(session.match, player, round), buttonRow(photoButtons({ wish: { round, player } }))];
  if (move && "worth" in move.details) return moveDialog(session, move, photo);
  const save = (data) => session.enter({ player, round, points: typedPoints(data) });
  const describe = (match) => scoreText(match, player, round);
  session.dialog(placeText(session.match, player, round), describe, form(save, pointsField(), saveButton()), photo);
}

/** @param {Session} session @param {number} player */
function roundButtons(session, player) {
  const { match } = session;
  const cell = (round) => {
    const [points, move] = [pointsOf(match, player, round), scoreOf(match, player, round)];
    const marks = [move?.details.legal === false && ["✕", "notLegal"], move?.doubts.length && ["?", "notSure"]].filter(
      Array.isArray,
    );
    const shown = [points === null ? "+" : figure(points), ...marks.map(([sign]) => sign)].join(" ");
    const said = [points === null ? t("typeMove") : figure(points), ...marks.map(([, key]) => t(key))].join(", ");
    const attributes = {
      "aria-label": `${placeText(match, player, round)}: ${said}`,
      "data-key": `round-${player}-${round}`,
    };
    return button(
      [h("small", {}, t("round", { n: round })), shown],
      () => scoreDialog(session, player, round),
      attributes,
    );
  };
  return h("div", { class: "rounds" }, roundsOf(match).map(cell));
}

/** Enters each comb for its owner, and first asks before it replaces a score. @param {Offer} offer */
function give(offer, /** @type {(number | null)[]} */ owners) {
  const { round } = offer.wish;
  const replaced = (match) =>
    owners
      .filter((player) => player !== null && pointsOf(match, player, round) !== null)
      .map((player) => scoreText(match, player, round));
  const enter = () => offer.enter({ owners, round });
  if (!replaced(offer.match).length) return enter();
  const answers = buttonRow(button(t("cancel"), closeDialog), button(t("replace"), enter, { class: "main" }));
  const describe = (match) => replaced(match).join("; ");
  offer.session.dialog(t("replaceScore"), describe, h("p", {}, describe(offer.match)), answers);
}

/** For a photo of the whole table. Once only one side is left, the last comb is theirs. @param {Offer} offer */
function ownerQuestions(/** @type {PhotoView} */ view, offer) {
  const [{ boards }, sides] = [view.reading, sideOptions(offer.match)];
  const owners = boards.map((_, index) => offer.wish.owners?.[index] ?? null);
  const pick = (index, player) => {
    const picked = owners.map((owner, each) => (owner === player ? null : each === index ? player : owner));
    const free = sides.map(([side]) => side).filter((side) => !picked.includes(side));
    const last = picked[index] === player && free.length === 1 && boards.length === sides.length;
    offer.wish.owners = picked.map((owner) => owner ?? (last ? free[0] : null));
    view.set({ lit: { key: "owner", tiles: [...boards[index].tiles] } });
  };
  const comb = (board, index) => {
    const side = ([player, name]) =>
      button(name, () => pick(index, player), {
        "aria-pressed": owners[index] === player,
        "data-key": `owner-${index}-${player}`,
      });
    return question(t("whoseNumbered", { n: index + 1, points: view.game.headline(board) }), sides.map(side));
  };
  const attributes = { class: "main", disabled: owners.every((owner) => owner === null), "data-key": "enter" };
  return [boards.map(comb), button(t("addToMatch"), () => give(offer, owners), attributes)];
}

/** @type {Partial<MatchPart>} */
const workerBee = {
  setupFields: (setup) => [
    h(
      "div",
      { class: "fields" },
      numberField(t("roundCount"), "rounds", setup?.rounds ?? 3, 500),
      numberField(t("target"), "target", setup?.target, 100000),
      numberField(t("dealtOrUsual"), "dealt", setup?.dealt, 1000),
    ),
    MATCH_RULES.map((rule) =>
      tick(t(`house.${rule}`), {
        name: "rule",
        value: rule,
        checked: setup?.house_rules.some((each) => each === rule),
      }),
    ),
  ],
  setupFrom: (data) => ({
    rounds: typedNumber(data, "rounds") ?? 3,
    target: typedNumber(data, "target"),
    dealt: typedNumber(data, "dealt"),
    house_rules: data.getAll("rule"),
  }),
  terms: ({ totals, setup, photo_options: { dealt } }) => [
    t("sideCount", { n: totals.length }),
    ...(dealt ? [t("tilesEach", { n: dealt })] : []),
    ...setup.house_rules.filter((rule) => HOUSE_RULES.includes(rule)).map((rule) => t(`house.${rule}`)),
  ],
  status: ({ setup, details: { round_due: n } }) =>
    setup.target
      ? `${t("round", { n })} · ${t("playingTo", { n: setup.target })}`
      : t("roundOf", { n, of: setup.rounds }),
  advice: () => t("workerBeeAdvice"),
  sideDetail: roundButtons,
  moveText: (match, { player, points, details }) =>
    `${placeText(match, player, details.round)}: ${signed(Number(details.worth ?? points))}`,
  moveFields: (match, move) => [
    pointsField(move?.points),
    h(
      "div",
      { class: "fields" },
      playerField(t("field.player"), match, move?.player),
      field(t("field.round"), select(roundOptions(match), move?.details.round, { name: "round" })),
    ),
  ],
  moveFrom: (data) => ({
    points: typedPoints(data),
    player: Number(data.get("player")),
    round: Number(data.get("round")),
  }),
  wish: (match) => ({ round: match.details.round_due ?? roundsOf(match).length }),

  offer(view, offer) {
    const { match, wish } = offer;
    wish.round ??= match.details.round_due ?? roundsOf(match).length;
    const onchange = ({ target }) => {
      wish.round = Number(target.value);
      view.set();
    };
    const side = ([player, name]) => {
      const likely = "player" in wish ? wish.player === player : pointsOf(match, player, wish.round) === null;
      return button(name, () => give(offer, [player]), { class: likely && "main", "data-key": `owner-${player}` });
    };
    const [comb, ...others] = view.reading.boards;
    return [
      others.length
        ? ownerQuestions(view, offer)
        : question(t("whoseComb", { points: view.game.headline(comb) }), sideOptions(match).map(side)),
      field(t("goesInto"), select(roundOptions(match), wish.round, { onchange, "data-key": "round" })),
    ];
  },
};

/** @type {Partial<MatchPart>} */
const big = {
  advice: () => t("photoEachTurn"),
  moveText(match, { player, points, details }) {
    const turn = details.turn && details.turn !== "ordinary" ? ` (${t(`turn.${details.turn}`)})` : "";
    return `${nameOf(match, player)}: ${signed(Number(details.worth ?? points))}${turn}`;
  },
  moveFields: (match, move) => [
    pointsField(move?.points),
    h(
      "div",
      { class: "fields" },
      playerField(t("whoLaid"), match, move?.player ?? match.due),
      field(
        t("field.turn"),
        select(
          TURNS.map((turn) => [turn, t(`turn.${turn}`)]),
          move?.details.turn,
          { name: "turn" },
        ),
      ),
    ),
  ],
  moveFrom: (data) => ({ points: typedPoints(data), player: Number(data.get("player")), turn: data.get("turn") }),

  offer(view, offer) {
    const laidBy = (player) => async () => {
      try {
        await offer.enter({ player });
      } catch (failure) {
        if (failure.code !== "which-tile" || failure.reason) throw failure;
        const text = t(failure.values ? "tapLaidOrCorrect" : "tapLaid", failure.values);
        view.prompt({ text, pick: ({ cell }) => offer.enter({ player, cell }) });
      }
    };
    const side = ([player, name]) =>
      button(name, laidBy(player), { class: player === offer.match.due && "main", "data-key": `laid-${player}` });
    const position = button(t("onlyPosition"), () => offer.enter({ position: true }), { class: "quiet" });
    return [question(t("whoLaid"), sideOptions(offer.match).map(side)), position];
  },
};

/** @type {Partial<MatchPart>} */
const puzzle = {
  seats: [0, 4],
  together: true,
  moveText: (_, { points, details }) =>
    `${details.tiles ? `${t("tileCount", { n: details.tiles })}: ` : ""}${signed(Number(details.worth ?? points))}`,
  moveFields: (_, move) => [
    pointsField(move?.points),
    !move && numberField(t("tilesLabel"), "tiles", TILES_IN_BOX, 1000),
  ],
  moveFrom: (data) => ({ points: typedPoints(data), tiles: typedNumber(data, "tiles") }),
  panel({ match }) {
    const best = ({ tiles, points, possible }) =>
      h(
        "li",
        { class: "side" },
        h(
          "div",
          { class: "row ends" },
          tiles ? t("tileCount", { n: tiles }) : "?",
          h("b", { class: "sum" }, figure(points)),
        ),
        possible && note(t("possible", { n: possible })),
      );
    return match.details.best.length > 0 && card(t("best"), h("ul", { class: "sides" }, match.details.best.map(best)));
  },
};

/** @type {MatchPart} */
export default { seats: [2, 4], modes: { "worker-bee": workerBee, big, puzzle } };
