// Paper: pairings, result slips, standings, the crosstable and the tables' QR codes.
import { Printer } from "lucide-preact";
import { Bracket } from "../hall/Bracket";
import {
  byeText,
  byName,
  type InRound,
  lotOf,
  nameIn,
  namesIn,
  roundName,
  seat,
  tableName,
  title,
  Winners,
} from "../hall/event";
import { Crosstable, Grid, Pairings, Standings, scoreBefore } from "../hall/tables";
import { asked } from "../shared/addresses";
import { Button } from "../shared/controls";
import { unreachable } from "../shared/Invitation";
import { Load, Picture } from "../shared/loading";
import { ask } from "../shared/server";
import type { Desk, Nodes, Pairing, Round } from "../shared/types";
import { joined, range, score, t } from "../shared/words";

const code = (table: number | null) => <Picture kind="code" path={`hall/tables/${table}/code`} alt={t("qrCode")} />;

function alphabetical({ desk, round }: InRound) {
  const rows = byName(desk).flatMap(({ id }) => {
    const { pairing, opponents, bye } = lotOf(round, id);
    const had = score(scoreBefore(desk, round.number, id));
    if (!pairing) return bye ? [["", nameIn(desk, id), had, byeText(bye)]] : [];
    return [[pairing.table, seat(desk, pairing.players, id), had, namesIn(desk, opponents)]];
  });
  return (
    <Grid
      kind="pairings"
      headings={[t("live.table"), `<${t("desk.player")}`, t("live.column.score"), `<${t("desk.opponent")}`]}
      rows={rows}
    />
  );
}

const roundTitle = (desk: Desk, round?: Round | null) =>
  joined([title(desk), round && roundName(desk, round), round && round === desk.draft && t("desk.unpublished")]);

function slip({ desk, round }: InRound, { games, players, table }: Pairing) {
  const [key, count] =
    games.length > 1 ? ["desk.gameNumber", games.length] : ["round", desk.game_rounds > 1 ? desk.game_rounds : 0];
  const boxes = [
    ...range(count, 1).map((n) => t(key, { n })),
    ...(desk.scored ? [t("live.column.points")] : []),
    t("live.result"),
    t("desk.signature"),
  ];
  const rows = players.map((player) => [seat(desk, players, player), ...boxes.map(() => "")]);
  const heading = <h2>{joined([tableName(table), roundTitle(desk, round)])}</h2>;
  const grid = <Grid kind="boxes" headings={[`<${t("desk.player")}`, ...boxes]} rows={rows} />;
  return <section class="slip" children={[<div children={[heading, grid]} />, code(table)]} />;
}

function paper(desk: Desk, tables: number[], what: string): Nodes {
  const rounds = [...desk.schedule, ...(desk.draft ? [desk.draft] : [])];
  const round = rounds[Number(asked("round")) - 1] ?? desk.schedule.at(-1) ?? desk.draft;
  const heading = (key: string, of = round) => <h1>{joined([roundTitle(desk, of), t(key)])}</h1>;
  const card = (table: number) => (
    <section children={[<p class="table-number">{tableName(table)}</p>, code(table), <p>{t("desk.scanHint")}</p>]} />
  );
  const latest = desk.schedule[desk.schedule.length - 1];
  if (what === "codes") return <div class="codes">{tables.map(card)}</div>;
  if (!round || (!latest && ["standings", "crosstable"].includes(what))) return <p>{t("desk.notBegun")}</p>;
  if (what === "standings")
    return [
      heading("desk.standings", latest),
      <Winners desk={desk} />,
      <Bracket desk={desk} />,
      <Standings desk={desk} />,
    ];
  if (what === "crosstable") return [heading("desk.crosstable", latest), <Crosstable desk={desk} />];
  if (what === "slips")
    return round.pairings.filter(({ table }) => table).map((pairing) => slip({ desk, round }, pairing));
  return [
    heading("desk.pairings"),
    what === "names" ? alphabetical({ desk, round }) : <Pairings desk={desk} round={round} scores />,
  ];
}

export default function Print() {
  const [path, what] = [`tournaments/${encodeURIComponent(asked("tournament") ?? "")}` as const, asked("what") ?? ""];
  return (
    <main class="stack screen">
      <Load
        from={() => Promise.all([ask("GET", `${path}/desk`), ask("GET", `${path}/tables`), ask("GET", "addresses")])}
      >
        {([desk, tables, addresses]) => [
          ["slips", "codes"].includes(what) && unreachable(addresses),
          <Button kind="main" icon={Printer} onTap={() => print()} children={t("desk.print")} />,
          <div class="paper stack">{paper(desk, tables, what)}</div>,
        ]}
      </Load>
    </main>
  );
}
