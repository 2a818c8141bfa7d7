// One table of a round: its results, forfeits, clock and record.
import * as icon from "lucide-preact";
import { ClockRow } from "../hall/clocks";
import { type Game, type InRound, isLevel, isOpen, nameIn, roundName, tableName } from "../hall/event";
import { OtherWays, Outcomes, present, TakeBack } from "../hall/report";
import { hall } from "../hall/state";
import { Button, type Item, Items, NumberField, Tick } from "../shared/controls";
import { Invitation } from "../shared/Invitation";
import { closeSheet, openSheet } from "../shared/navigation";
import { ask } from "../shared/server";
import { Sheet, show, showForm } from "../shared/sheets";
import { joined, t } from "../shared/words";
import { showGame } from "./game";

export type Place = InRound & { at: number };
export const pathOf = ({ desk, round, at }: Place) =>
  `tournaments/${desk.id}/rounds/${round.number}/pairings/${at}` as const;
const change = (place: Place, changes: object) =>
  ask("PATCH", pathOf(place), { ...changes, stamp: place.round.pairings[place.at].stamp });

export function askTable(title: string, label: string, start: number | null, save: (table: number) => unknown) {
  const field = <NumberField label={label} name="table" max={9999} required start={start} />;
  showForm(title, (data) => save(Number(data.get("table"))), field);
}

export const moveTable = (place: Place, { table: now } = place.round.pairings[place.at]) =>
  askTable(t("desk.moveTable"), t("live.table"), now, (table) => change(place, { table }));

function askAbsent(place: Place) {
  const { players, games } = place.round.pairings[place.at];
  const box = (id: number) => (
    <Tick
      label={t("desk.didNotCome", { name: nameIn(place.desk, id) })}
      name="absent"
      value={id}
      on={games.some(({ absent }) => absent.includes(id))}
    />
  );
  const save = (data: FormData) =>
    change(place, { absent: data.getAll("absent").map(Number), withdraw: data.has("withdraw") });
  showForm(t("desk.forfeit"), save, [players.map(box), <Tick label={t("desk.withdrawToo")} name="withdraw" />]);
}

function showCode(table: number) {
  const link = async () => (await ask("GET", `hall/tables/${table}/link`)).url;
  show(tableName(table), <Invitation about={t("desk.scanHint")} link={link} code={`hall/tables/${table}/code`} />);
}

/** It follows the hall, so it shows a result that another phone gives. */
function PairingSheet({ opened }: { opened: Place }) {
  const desk = hall.value.tournaments[opened.desk.id];
  const round = desk?.schedule[opened.round.number - 1];
  const [pairing, place] = [round?.pairings[opened.at], { desk, round, at: opened.at }];
  if (!pairing) return <Sheet title={t("error.not-found")} />;
  const { table, games, stamp } = pairing;
  const current = round.number === desk.schedule.length;
  const full = desk.plan.clock_minutes;
  const part = (game: Game, number: number) => {
    const report = { path: pathOf(place), desk, pairing, number };
    const { match, scores } = game;
    const played = present(game).length > 1;
    return (
      <section class="stack">
        {games.length > 1 && <h3>{t("desk.gameNumber", { n: number + 1 })}</h3>}
        {played && [<Outcomes {...report} />, <OtherWays {...report} />]}
        {match && !scores && full && (
          <ClockRow id={match} full={full} names={game.players.map((id) => nameIn(desk, id))} />
        )}
        <div class="row even">
          {scores && played && <TakeBack {...report} />}
          {match && <Button icon={icon.ListOrdered} onTap={() => showGame(match)} children={t("live.moves")} />}
        </div>
      </section>
    );
  };
  const sendOn = (through: number): Item => [
    icon.ArrowRight,
    t("desk.sendOn", { name: nameIn(desk, through) }),
    () => change(place, { through }),
  ];
  const decided = current && round.knockout > 0 && !isOpen(pairing);
  const items: Item[] = [
    [icon.UserX, t("desk.forfeit"), () => askAbsent(place)],
    current && [icon.ArrowLeftRight, t("desk.moveTable"), () => moveTable(place)],
    current && table !== null && [icon.QrCode, t("desk.tableCode"), () => showCode(table)],
    decided && [icon.Plus, t("desk.decider"), () => ask("POST", `${pathOf(place)}/games`, { stamp })],
    ...(decided && isLevel(pairing) ? pairing.players.map(sendOn) : []),
  ];
  return (
    <Sheet
      title={joined([table && tableName(table), roundName(desk, round)])}
      children={[games.map(part), <Items items={items} first={closeSheet} />]}
    />
  );
}

export const showPairing = (place: Place) => openSheet(<PairingSheet opened={place} />);
