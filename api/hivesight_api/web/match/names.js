// A match in words.
/** @import { Schemas } from "../api.d.ts" */
/** @import { Match } from "./session.js" */
import { GAMES } from "../games/index.js";
import { figure, language, signed, t, translated } from "../words.js";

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
