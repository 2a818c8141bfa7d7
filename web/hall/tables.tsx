// Pairings, standings and the crosstable, on screens and on paper.
import { Note } from "../shared/controls";
import type { Desk, Nodes, Round } from "../shared/types";
import { score, t } from "../shared/words";
import { byeText, type InRound, lotOf, mark, nameIn, outcome, ranked, seat, stageName, tieBreaks } from "./event";

/** A table's body. `look` gives the class of a column. */
export function Rows({ rows, look }: { rows: Nodes[][]; look?: (column: number) => string | undefined }) {
  const cell = (content: Nodes, column: number) => <td class={look?.(column)}>{content}</td>;
  const row = (cells: Nodes[]) => <tr>{cells.map(cell)}</tr>;
  return <tbody>{rows.map(row)}</tbody>;
}

/** A heading that starts with `<` is of a column of words. The others are of figures. */
export function Grid({ kind, headings, rows }: { kind: string; headings: string[]; rows: Nodes[][] }) {
  const look = (at: number) => (headings[at]?.startsWith("<") ? "words" : undefined);
  const head = headings.map((text, at) =>
    text ? <th scope="col" class={look(at)} children={text.replace(/^</, "")} /> : <td />,
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls a table that is wider than the screen
    <div class="scroll" tabIndex={0}>
      <table class={`listing ${kind}`}>
        <thead children={<tr>{head}</tr>} />
        <Rows rows={rows} look={look} />
      </table>
    </div>
  );
}

/** With `scores`, each name has what its player has scored so far. */
export function Pairings({ desk, round, scores }: InRound & { scores?: boolean }) {
  const most = Math.max(2, ...round.pairings.map(({ players }) => players.length));
  const seats = (players: number[], colours = true) =>
    Array.from({ length: most }, (_, at) => players[at]).map(
      (player) =>
        player !== undefined && [
          seat(desk, colours ? players : [], player),
          scores && <small> ({score(scoreBefore(desk, round.number, player))})</small>,
        ],
    );
  const rows = [
    ...round.pairings.map((pairing) => [pairing.table, ...seats(pairing.players), <b>{outcome(pairing)}</b>]),
    ...round.byes.map((bye) => ["", ...seats([bye.player], false), byeText(bye)]),
  ];
  return (
    <Grid
      kind="pairings"
      headings={[t("live.table"), ...Array(most).fill(`<${t("desk.player")}`), t("live.result")]}
      rows={rows}
    />
  );
}

export function scoreBefore({ schedule }: Desk, number: number, player: number) {
  const earned = schedule
    .filter((round) => round.number < number && !round.knockout)
    .flatMap(({ pairings, byes }) => [
      ...pairings.flatMap(({ games }) => games.map(({ players, scores }) => scores?.[players.indexOf(player)] ?? 0)),
      ...byes.map((bye) => (bye.player === player ? bye.score : 0)),
    ]);
  return earned.reduce((sum, each) => sum + each, 0);
}

export const listed = (desk: Desk, player: number) => [
  nameIn(desk, player),
  desk.players[player].status === "withdrawn" && <small> {t("desk.status.withdrawn")}</small>,
];

export const hasKnockout = (desk: Desk) => desk.schedule.some(({ knockout }) => knockout);
/** The columns that rank a player: the score, and then the tie-breaks. */
const rankingNames = (desk: Desk) => [t("live.column.score"), ...tieBreaks(desk).map((name) => t(`desk.tie.${name}`))];
const ranking = (desk: Desk, line: Desk["standings"][string]) => [
  <b>{score(line.score)}</b>,
  ...tieBreaks(desk).map((name) => score(line.tie_breaks[name] ?? 0)),
];

export function Standings({ desk }: { desk: Desk }) {
  const [counts, cut] = [["wins", "draws", "losses"] as const, hasKnockout(desk) ? [`<${t("desk.knockOut")}`] : []];
  const countNames = counts.map((name) => t(`live.column.${name}`));
  const headings = ["#", `<${t("desk.player")}`, ...cut, ...rankingNames(desk), ...countNames];
  const rows = ranked(desk).map((line) => [
    line.rank,
    listed(desk, line.player),
    ...cut.map(() => (line.reached ? stageName(line.reached) : "")),
    ...ranking(desk, line),
    ...counts.map((name) => line[name]),
  ]);
  return [
    cut.length > 0 && <Note>{t("desk.whyAbove")}</Note>,
    <Grid kind="standings" headings={headings} rows={rows} />,
  ];
}

export function Crosstable({ desk }: { desk: Desk }) {
  const order = ranked(desk);
  const lineOf = (player: number) => order.findIndex((line) => line.player === player) + 1;
  const cell = (round: Round, player: number) => {
    const { pairing, opponents, bye } = lotOf(round, player);
    if (!pairing) return bye && bye.kind !== "zero" && byeText(bye);
    const side = pairing.players.indexOf(player);
    const colour = desk.colours[side] ? <i class={`piece ${desk.colours[side]}`} /> : side ? " " : "• ";
    return [opponents.map(lineOf).join(","), colour, <b>{mark(pairing, player)}</b>];
  };
  const rounds = desk.schedule.map(({ number }) => `${number}`);
  const headings = ["", "#", `<${t("desk.player")}`, ...rounds, ...rankingNames(desk)];
  const rows = order.map((line, at) => [
    at + 1,
    line.rank,
    listed(desk, line.player),
    ...desk.schedule.map((round) => cell(round, line.player)),
    ...ranking(desk, line),
  ]);
  return [<Grid kind="crosstable" headings={headings} rows={rows} />, <Note>{t("desk.crosstableKey")}</Note>];
}
