// One tournament at the desk, in tabs.
import { Download, Presentation, Printer, Settings2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { titleOf } from "../games";
import { Bracket } from "../hall/Bracket";
import { roundName, title, Winners } from "../hall/event";
import { Crosstable, Standings } from "../hall/tables";
import { pageAddress, query } from "../shared/addresses";
import { Button, Card, Choices, Fold, type Item, Items, Link, Note, type Option, Select } from "../shared/controls";
import { go } from "../shared/navigation";
import { download } from "../shared/server";
import type { Desk, Nodes } from "../shared/types";
import { joined, range, t } from "../shared/words";
import { Draft } from "./Draft";
import { Players } from "./Players";
import { showSettings } from "./plan";
import { NextRound, Published } from "./Round";

type Tab = { desk: Desk };
const SHEETS = ["pairings", "names", "slips", "standings", "crosstable", "codes"];

function Rounds({ desk }: Tab) {
  const [[earlier, choose], last] = [useState(0), desk.draft?.number ?? desk.schedule.length];
  const number = earlier && earlier < last ? earlier : last;
  const round = desk.schedule[number - 1];
  return [
    last > 1 && (
      <Choices
        legend={t("desk.rounds")}
        kind="tabs rounds"
        values={range(last, 1)}
        chosen={number}
        face={(n) => n}
        pick={(n) => choose(n % last)}
      />
    ),
    !desk.draft && <NextRound desk={desk} />,
    round ? <Published desk={desk} round={round} /> : desk.draft && <Draft desk={desk} draft={desk.draft} />,
  ];
}

const Ranking = ({ desk }: Tab) => [
  <Bracket desk={desk} />,
  <Standings desk={desk} />,
  desk.schedule.length > 0 && <Fold title={t("desk.crosstable")} children={<Crosstable desk={desk} />} />,
];

function Paper({ desk }: Tab) {
  const options = desk.schedule.map((each): Option<number> => [each.number, roundName(desk, each)]);
  if (desk.draft) options.push([desk.draft.number, joined([roundName(desk, desk.draft), t("desk.unpublished")])]);
  const [round, setRound] = useState(`${options.at(-1)?.[0] ?? ""}`);
  const sheet = (what: string): Item => [
    Printer,
    t(`desk.sheet.${what}`),
    pageAddress(`print?${query({ tournament: desk.id, what, round })}`),
  ];
  const file = (label: string, name: string): Item => [
    Download,
    t(label),
    () => download(`tournaments/${desk.id}/${name}`),
  ];
  const files = [
    file("live.csv.standings", "standings.csv"),
    file("live.csv.games", "games.csv"),
    desk.colours.length > 0 && file("desk.records", "records.zip"),
  ];
  return [
    options.length > 1 && <Select label={t("desk.rounds")} options={options} chosen={round} pick={setRound} />,
    <Items items={[...SHEETS.map(sheet), ...files]} />,
  ];
}

const TABS: Record<string, (props: Tab) => Nodes> = {
  round: Rounds,
  players: Players,
  standings: Ranking,
  print: Paper,
};

export function Tournament({ desk, tab: asked }: Tab & { tab: string }) {
  const tab = Object.hasOwn(TABS, asked) ? asked : "round";
  const [Shown, pick] = [TABS[tab], (name: string) => go(`#${desk.id}/${name}`, { replace: true })];
  const tools = (
    <div class="row">
      <Link
        icon={Presentation}
        kind="quiet bare"
        label={t("desk.projector")}
        href={pageAddress(`live?view=projector&tournament=${desk.id}`)}
        apart
      />
      <Button icon={Settings2} kind="quiet" label={t("desk.settings")} onTap={() => showSettings(desk)} />
    </div>
  );
  return (
    <Card title={title(desk)} kind="desk" aside={tools}>
      <Note>{joined([titleOf(desk), t(`live.${desk.plan.system}`)])}</Note>
      <Winners desk={desk} />
      <Choices
        legend={title(desk)}
        kind="tabs"
        values={Object.keys(TABS)}
        chosen={tab}
        face={(name) => t(`desk.tab.${name}`)}
        pick={pick}
      />
      <Shown desk={desk} />
    </Card>
  );
}
