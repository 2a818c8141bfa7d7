// A match in words.
import { partOf, ruleText } from "../games";
import type { Option } from "../shared/controls";
import type { Loose, Match, Move, Played, Schemas, Sides } from "../shared/types";
import { figure, joined, knows, named, signed, t, translated } from "../shared/words";

type Line = Schemas["HistoryLine"];

export const nameOf = ({ sides }: Sides, player: number) =>
  sides[player] ? named(sides[player].join(" & ")) : t("player", { n: player + 1 });
export const sideOptions = (match: Sides) => match.totals.map((_, at): Option<number> => [at, nameOf(match, at)]);

export function resultText(match: Sides) {
  const name = match.winners.map((player) => nameOf(match, player)).join(", ");
  return !name || partOf(match).together ? t("finished") : t(match.winners.length > 1 ? "tie" : "winner", { name });
}

/** Who plays, their totals, and how it ended. */
export function standingText(match: Sides) {
  const { together, noPoints } = partOf(match);
  const sides = together
    ? match.sides.map((_, player) => nameOf(match, player))
    : sideOptions(match).map(([player, name]) => (noPoints ? name : `${name}\u00a0${figure(match.totals[player])}`));
  return joined([sides.join(", "), match.finished && resultText(match)]);
}

/** Whose turn it is, or where else play stands. */
export function statusText(played: Played) {
  if (played.finished) return resultText(played);
  return partOf(played).status?.(played) || (played.due === null ? "" : t("due", { name: nameOf(played, played.due) }));
}

export function pointsText(played: Played, { points, details }: Move) {
  const { noPoints, tapped } = partOf(played);
  return noPoints || (tapped && !points) ? "" : signed(details.worth ?? points);
}

export function moveLine(played: Played, move: Move) {
  const what = joined([partOf(played).moveText(played, move), pointsText(played, move)], ", ");
  return partOf(played).together ? what : `${nameOf(played, move.player)}: ${what}`;
}

/** A corrected move as it was first seen or entered, if that reads otherwise. */
export function asFirstSeen(played: Played, move: Move) {
  if (!Object.keys(move.was ?? {}).length) return "";
  const { player = move.player, points = move.points, ...fields } = move.was as Loose;
  const first = moveLine(played, {
    ...move,
    player,
    points,
    details: { ...move.details, ...fields, worth: points },
    was: {},
  });
  return first === moveLine(played, move)
    ? ""
    : t(`first.${move.by === "camera" || move.by === "photo" ? move.by : "hand"}`, { move: first });
}

export const faultsOf = ({ game }: Played, move: Move) => [
  ...new Set(move.violations.map((one) => ruleText(game, one))),
];
/** They are settled once someone has looked. */
export const doubtsOf = ({ alerts }: Played, { id, doubts, doubt_codes }: Move) =>
  alerts.includes(id) ? [...new Set(doubts.map((text, at) => translated("doubt", doubt_codes[at], text)))] : [];

/** The match's last move and its totals. */
export function latestText(match: Played) {
  const last = match.moves.findLast((move) => !move.taken_back);
  return joined([last && moveLine(match, last), standingText(match)]);
}

/** What the match's photos are judged by. */
export const termsText = (match: Match) => joined(partOf(match).terms?.(match) ?? []);

/** The fields that an entry changed, each from its old value to its new. */
function differences(match: Match, { changes, was }: Line) {
  const worded = (name: string) => (value: Loose) =>
    name === "player" ? nameOf(match, value) : translated(name, value, `${value ?? "–"}`);
  const change = (name: string) => [...(name in was ? [was[name]] : []), changes[name]].map(worded(name));
  const names = Object.keys(changes).filter((name) => knows(`field.${name}`) && `${was[name]}` !== `${changes[name]}`);
  return names.map((name) => `${t(`field.${name}`)}: ${change(name).join(" → ")}`);
}

function kindOf({ kind, changes }: Line) {
  if (changes.struck != null && !("uhp" in changes)) return t(changes.struck ? "struckOut" : "logged.restore");
  if (changes.seen && !Object.keys(changes).some((name) => knows(`field.${name}`))) return t("live.dismiss");
  return t(knows(`logged.${kind}`) ? `logged.${kind}` : "logged.move");
}

/** A line of a match's history. The entry that it is about is looked for among the moves, and then among `lines`. */
export function lineText(match: Match, told: Line, lines = [told]) {
  const number = told.entry ?? told.number;
  const [move, line] = [match.moves.find(({ id }) => id === number), lines.find((each) => each.number === number)];
  const { player, points } = (line?.changes ?? {}) as Loose;
  const typed = points != null && player != null ? `${nameOf(match, player)}: ${signed(points)}` : line && kindOf(line);
  const changed = ["edit", "reread", "setup"].includes(told.kind) ? differences(match, told) : [];
  return joined([...new Set([kindOf(told), move ? moveLine(match, move) : typed, ...changed])]);
}
