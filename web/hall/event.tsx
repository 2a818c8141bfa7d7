// A tournament in words, as every page tells it.
import { titleOf } from "../games";
import { Choices } from "../shared/controls";
import { Winner } from "../shared/frame";
import type { Desk, Pairing, Round } from "../shared/types";
import { joined, named, score, t } from "../shared/words";
import { hall, tournaments } from "./state";

export type Player = Desk["players"][string];
export type Game = Pairing["games"][number];
export type InRound = { desk: Desk; round: Round };

export const title = (desk: Desk) => named(desk.plan.name || titleOf(desk));
export const nameIn = (desk: Desk, player: number) => named(desk.players[player].name);
export const namesIn = (desk: Desk, players: number[]) => players.map((player) => nameIn(desk, player)).join(", ");
export const isOpen = (pairing: Pairing) => pairing.games.some((game) => !game.scores);
export const runningTotals = (game: Game) => (game.scores ? undefined : hall.value.totals[game.match ?? ""]);
export const tableName = (n: number | null) => t("desk.table", { n: n ?? "–" });
export const tieBreaks = (desk: Desk) =>
  (desk.plan.tie_breaks ?? []).filter((name) => name !== "points" || desk.scored);
export const byeText = ({ kind, score: worth }: Round["byes"][number]) =>
  kind === "zero" ? t("desk.bye.zero") : t("desk.byeWorth", { n: score(worth) });

/** What a round holds for a player: a table and its opponents, a bye, or neither. */
export function lotOf(round: Round | undefined, player: number) {
  const pairing = round?.pairings.find(({ players }) => players.includes(player));
  const opponents = pairing?.players.filter((other) => other !== player) ?? [];
  return { pairing, opponents, bye: round?.byes.find((each) => each.player === player) };
}

const plain = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\s]/gu, "")
    .toLowerCase();
export const answersTo = ({ name, members = [] }: Player, typed: string) =>
  [name, ...members].some((each) => plain(each).includes(plain(typed)));

export const byName = (desk: Desk) =>
  Object.values(desk.players).sort((one, other) => one.name.localeCompare(other.name));
export const ranked = ({ standings, players }: Desk) =>
  Object.values(standings).sort(
    (one, other) => one.rank - other.rank || players[one.player].seed - players[other.player].seed,
  );

const STAGES: Record<number, string> = { 1: "champion", 2: "final", 4: "semiFinals", 8: "quarterFinals" };
export const stageName = (n: number) => t(`desk.${STAGES[n] ?? "lastOf"}`, { n });
export const roundName = (desk: Desk, { knockout, number }: Round) =>
  knockout ? stageName(knockout) : t("live.round", { n: number, of: desk.rounds });

export const Winners = ({ desk }: { desk: Desk }) =>
  desk.winners.length > 0 && (
    <Winner text={t(desk.winners.length > 1 ? "desk.winners" : "desk.winner", { name: namesIn(desk, desk.winners) })} />
  );

/** A name, with the colour that the pairing gives it. */
export function seat(desk: Desk, players: number[], player: number) {
  const colour = desk.colours[players.indexOf(player)];
  const piece = colour && <i class={`piece ${colour}`} role="img" aria-label={t(`colour.${colour}`)} />;
  return <span class="seat" children={[piece, nameIn(desk, player)]} />;
}

export const winnersOf = ({ players, scores }: Game) =>
  players.filter((_, side) => scores && scores[side] === Math.max(...scores));

function earned({ games }: Pairing, player: number) {
  const scores = games.flatMap(({ players, scores }) => scores?.[players.indexOf(player)] ?? []);
  return scores.length ? scores.reduce((sum, each) => sum + each) : null;
}

export function mark(pairing: Pairing, player: number) {
  const [{ games }, value] = [pairing, earned(pairing, player)];
  if (games.length && games.every(({ absent }) => absent.includes(player))) return "−";
  if (games.length && games.every(({ players, absent }) => players.length - absent.length < 2)) return "+";
  return value === null ? "" : score(value);
}

export function outcome(pairing: Pairing) {
  const marks = pairing.players.map((player) => mark(pairing, player));
  return marks.every(Boolean) ? joined([marks.join(" : "), isOpen(pairing) && "…"], " ") : "";
}

export function isLevel(pairing: Pairing) {
  const [one, other] = pairing.players.map((player) => earned(pairing, player));
  return !isOpen(pairing) && one === other && Boolean(one);
}

/** Where several tournaments are under way. */
export function Switcher({ desk, pick }: { desk: Desk; pick: (id: string) => unknown }) {
  const [values, face] = [tournaments().map(({ id }) => id), (id: string) => title(hall.value.tournaments[id])];
  return (
    values.length > 1 && (
      <Choices legend={t("desk.allTournaments")} kind="tabs" chosen={desk.id} {...{ values, face, pick }} />
    )
  );
}
