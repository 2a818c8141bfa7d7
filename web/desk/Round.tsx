// A published round: a tap on a name gives that player the game.
import { Ellipsis, Plus, Undo2 } from "lucide-preact";
import { ClockRow, Face, roundClock } from "../hall/clocks";
import * as event from "../hall/event";
import { Outcomes } from "../hall/report";
import { cameras, isBusy } from "../hall/state";
import { Button, Note, Tick, Warning } from "../shared/controls";
import { ask } from "../shared/server";
import { confirmFirst, showForm } from "../shared/sheets";
import type { Desk } from "../shared/types";
import { joined, t } from "../shared/words";
import { holdupText, pairRound } from "./Draft";
import { type Place, pathOf, showPairing } from "./pairing";

/** The button that pairs it, or what it is waiting for. */
export function NextRound({ desk }: { desk: Desk }) {
  const [n, open] = [desk.schedule.length + 1, desk.schedule.at(-1)?.pairings.filter(event.isOpen) ?? []];
  if (open.length)
    return (
      <Note>
        {t(n > desk.rounds ? "desk.endWaits" : "desk.nextWaits", {
          n,
          tables: open.map(({ table }) => table ?? "–").join(", "),
        })}
      </Note>
    );
  return [
    desk.holdup ? <Warning>{holdupText(desk)}</Warning> : n === 1 && <p>{t("desk.notBegun")}</p>,
    n <= desk.rounds && <Button kind="main" onTap={() => pairRound(desk)} children={t("desk.pair", { n })} />,
  ];
}

function Line(place: Place) {
  const { desk, round, at } = place;
  const pairing = round.pairings[at];
  const { games, players, table, through } = pairing;
  const number = games.findIndex(({ scores }) => !scores);
  const [game, level, full] = [games[number], round.knockout > 0 && event.isLevel(pairing), desk.plan.clock_minutes];
  const note = game
    ? joined([
        games.length > 1 && t("desk.gameNumber", { n: number + 1 }),
        event.outcome(pairing),
        event.runningTotals(game)?.join(" : "),
        cameras().some((camera) => camera.game.id === game.match) && t("desk.onCamera"),
      ])
    : level && through !== null && t("desk.sendOn", { name: event.nameIn(desk, through) });
  const warning = game ? isBusy(table) && t("desk.friendlyThere") : level && through === null && t("desk.levelHint");
  const points = games.length === 1 && games[0].totals?.some(Boolean) && (
    <small> ({games[0].totals.join(" : ")})</small>
  );
  const open = () => showPairing(place);
  return (
    <li aria-label={event.tableName(table)}>
      <span class="number">{table}</span>
      {game ? (
        <Outcomes path={pathOf(place)} {...{ desk, pairing, number }} />
      ) : (
        <Button kind="decided" onTap={open}>
          <span>{players.map((player, side) => [side > 0 && " – ", event.seat(desk, players, player)])}</span>
          <b children={[event.outcome(pairing), points]} />
        </Button>
      )}
      <Button icon={Ellipsis} kind="quiet" label={`${event.tableName(table)}: ${t("desk.more")}`} onTap={open} />
      <p class="faint note">
        {note || null}
        {game && full && game.players.map((_, side) => <Face id={game.match ?? ""} side={side} full={full} />)}
        {warning && <span class="bad">{warning}</span>}
      </p>
    </li>
  );
}

export function Published({ desk, round }: event.InRound) {
  const [current, n] = [round.number === desk.schedule.length, round.pairings.filter(event.isOpen).length];
  const path = `tournaments/${desk.id}/rounds/${round.number}` as const;
  const free = event.byName(desk).filter(({ id, status }) => status !== "withdrawn" && !event.lotOf(round, id).pairing);
  const seatLate = () => {
    const boxes = free.map(({ id }) => (
      <Tick label={event.nameIn(desk, id)} name="player" value={id} on={free.length === 2} />
    ));
    showForm(
      t("desk.addTable"),
      (data) => ask("POST", `${path}/pairings`, { players: data.getAll("player").map(Number) }),
      boxes,
      t("desk.add"),
    );
  };
  const undoRound = () => {
    const results = round.pairings.flatMap(({ games }) => games).filter(({ scores }) => scores).length;
    const undo = () => ask("DELETE", `${path}?version=${desk.version}&results=${results}`);
    confirmFirst(
      t("desk.reallyUndo", { n: round.number }),
      t("desk.undoRound"),
      undo,
      <p>{t("desk.undoHint", { n: results })}</p>,
    );
  };
  return [
    <div class="row ends">
      <h3>{joined([event.roundName(desk, round), n && t("desk.playing", { n })])}</h3>
      {current && n > 0 && desk.plan.round_minutes && <ClockRow names={[t("desk.timeLeft")]} {...roundClock(desk)} />}
    </div>,
    n > 0 && <Note>{t("desk.tapWinner")}</Note>,
    <ul class="tables">
      {round.pairings.map((_, at) => (
        <Line key={`${round.number} ${at}`} {...{ desk, round, at }} />
      ))}
      {round.byes.map((bye) => (
        <li
          children={[<span class="number" />, <p>{joined([event.nameIn(desk, bye.player), event.byeText(bye)])}</p>]}
        />
      ))}
    </ul>,
    current && (
      <div class="row">
        {!round.knockout && free.length > 1 && <Button icon={Plus} onTap={seatLate} children={t("desk.addTable")} />}
        <Button icon={Undo2} kind="quiet" onTap={undoRound} children={t("desk.undoRound")} />
      </div>
    ),
  ];
}
