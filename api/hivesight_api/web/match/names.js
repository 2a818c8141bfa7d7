// A match in words.
/** @import { Schemas } from "../api.d.ts" */
/** @import { Match } from "./session.js" */
import { GAMES } from "../games/index.js";
import { figure, knows, language, signed, t, translated } from "../words.js";

/** @typedef {Schemas["MatchSummary"]} Summary */

/** A game's part in a match of that mode. @returns {import("../games/game.d.ts").MatchPart} */
export const partOf = (/** @type {{ game: string, mode?: string | null }} */ { game, mode }) => ({
  ...GAMES[game].match,
  ...GAMES[game].match.modes?.[mode ?? ""],
});

/** @param {Summary} match @param {number} player */
export const nameOf = (match, player) => match.sides[player]?.join(" & ") ?? t("player", { n: player + 1 });

/** Every side, as the options of a `select`. @param {Summary} match @returns {[number, string][]} */
export const sideOptions = (match) => match.totals.map((_, player) => [player, nameOf(match, player)]);

/** @param {Summary} match */
export function resultText(match) {
  const name = match.winners.map((player) => nameOf(match, player)).join(", ");
  if (!name || partOf(match).together) return t("finished");
  return t(match.winners.length > 1 ? "tie" : "winner", { name });
}

/** Who plays, their totals, and how it ended. @param {Summary} match */
export function standingText(match) {
  const { together, noPoints } = partOf(match);
  const sides = together
    ? match.sides.map((_, player) => nameOf(match, player))
    : sideOptions(match).map(([player, name]) => (noPoints ? name : `${name}\u00a0${figure(match.totals[player])}`));
  return [sides.join(", "), match.finished && resultText(match)].filter(Boolean).join(" · ");
}

/** @param {Match} match @param {Schemas["MatchMove"]} move */
export const moveText = (match, move) =>
  partOf(match).moveText?.(match, move) ?? `${nameOf(match, move.player)}: ${signed(move.points)}`;

/** What is wrong with a move, and what is unsure about it. @param {Schemas["MatchMove"]} move */
export function moveRemarks({ violations, doubts }) {
  const faults = violations.map(({ rule, message }) => translated("rule", rule, message));
  const unsure = doubts.map((doubt) => (language === "en" ? doubt : t("checkMove")));
  return { faults: [...new Set(faults)], unsure: [...new Set(unsure)] };
}

/** The match's last move and its totals. @param {Match} match */
export function latestText(match) {
  const last = match.moves.findLast((move) => !move.taken_back);
  return [last && moveText(match, last), standingText(match)].filter(Boolean).join(" · ");
}

/** The fields that an entry changed, each from its old value to its new. */
function differences(/** @type {Match} */ match, /** @type {Schemas["HistoryLine"]} */ { changes, was }) {
  const worded = (name, value) => {
    if (name === "player") return nameOf(match, value);
    return knows(`${name}.${value}`) ? t(`${name}.${value}`) : String(value ?? "–");
  };
  const named = Object.keys(changes).filter(
    (name) => knows(`field.${name}`) && String(was[name]) !== String(changes[name]),
  );
  const change = (name) =>
    [...(name in was ? [was[name]] : []), changes[name]].map((value) => worded(name, value)).join(" → ");
  return named.map((name) => `${t(`field.${name}`)}: ${change(name)}`);
}

/**
 * A line of a match's history. The entry that it is about is looked for among the moves, and then among `lines`.
 * @param {Match} match @param {Schemas["HistoryLine"]} told
 */
export function lineText(match, told, lines = [told]) {
  const subject = (number) => {
    const [move, line] = [match.moves.find(({ id }) => id === number), lines.find((each) => each.number === number)];
    if (move) return moveText(match, move);
    const { player, points } = /** @type {any} */ (line?.changes ?? {});
    return points === undefined || player == null
      ? line && kindOf(line)
      : `${nameOf(match, player)}: ${signed(points)}`;
  };
  const kindOf = ({ kind, changes }) => {
    if ("struck" in changes) return t(changes.struck ? "struckOut" : "logged.restore");
    return t(knows(`logged.${kind}`) ? `logged.${kind}` : "logged.move");
  };
  const changed = ["edit", "reread", "setup"].includes(told.kind) ? differences(match, told) : [];
  return [...new Set([kindOf(told), subject(told.entry ?? told.number), ...changed])].filter(Boolean).join(" · ");
}

/** What Undo would take back. @param {Match} match */
export const undoText = (match) => match.undo && t("undoes", { what: lineText(match, match.undo) });
