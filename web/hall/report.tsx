// Giving a game its result, at the desk or at its table: by one tap, by its points, or by a photo.
import { Camera, Hash, Undo2 } from "lucide-preact";
import { pickPhoto } from "../shared/actions";
import { query } from "../shared/addresses";
import { Button, Note, NumberField, Warning } from "../shared/controls";
import { Waiting } from "../shared/loading";
import { closeSheet, topSheet } from "../shared/navigation";
import { ask } from "../shared/server";
import { show, showForm } from "../shared/sheets";
import type { Desk, Pairing, Schemas } from "../shared/types";
import { figure, joined, t, translated } from "../shared/words";
import { type Game, nameIn, namesIn, runningTotals, seat, winnersOf } from "./event";
import { hall } from "./state";

/** `path` is the route of the pairing, and `number` the place of the game in it. */
export type Report = { path: string; desk: Desk; pairing: Pairing; number: number; atTable?: boolean };

export const present = ({ players, absent }: Game) => players.filter((player) => !absent.includes(player));
const send = ({ path }: Report, route: string, body: unknown) => ask("POST", String(`${path}/${route}`), body);
/** The stamp refuses it if the pairing has changed since it was drawn. */
const give = (report: Report, result: object) =>
  send(report, "result", { game: report.number, stamp: report.pairing.stamp, ...result });

export function verdict(desk: Desk, { players }: Game, winners: number[]) {
  if (winners.length === players.length) return t("live.draw");
  return t(winners.length > 1 ? "desk.shareFirst" : "live.wins", { name: namesIn(desk, winners) });
}

export const pointsLine = (desk: Desk, { players }: Game, totals: number[]) => (
  <p class="latest">{joined(players.map((player, side) => `${nameIn(desk, player)} ${figure(totals[side])}`))}</p>
);

export function Outcomes(report: Report) {
  const [{ desk }, game] = [report, report.pairing.games[report.number]];
  const choice = (winners: number[]) => ({
    pressed: `${winners}` === `${winnersOf(game)}`,
    closes: true,
    onTap: () => give(report, { winners }),
  });
  const wins = present(game).map((player) => (
    <Button
      kind="name"
      label={t("live.wins", { name: desk.players[player].name })}
      {...choice([player])}
      children={seat(desk, game.players, player)}
    />
  ));
  const draw = <Button kind="draw" {...choice(present(game))} children={t("live.draw")} />;
  return <div class="outcomes">{wins.length === 2 ? [wins[0], draw, wins[1]] : [wins, draw]}</div>;
}

export const TakeBack = (report: Report) => (
  <Button icon={Undo2} closes onTap={() => give(report, { winners: [] })} children={t("desk.takeBack")} />
);

function askPoints(report: Report) {
  const [{ desk }, game] = [report, report.pairing.games[report.number]];
  const known = game.totals ?? runningTotals(game);
  const input = (player: number, side: number) =>
    game.absent.includes(player) ? (
      <input type="hidden" name="total" value={0} />
    ) : (
      <NumberField
        label={nameIn(desk, player)}
        name="total"
        min={undefined}
        required
        start={known?.some(Boolean) ? known[side] : ""}
      />
    );
  closeSheet();
  showForm(t("desk.enterPoints"), (data) => give(report, { totals: data.getAll("total").map(Number) }), [
    desk.game_rounds > 1 && <Note>{t("desk.overRounds", { n: desk.game_rounds })}</Note>,
    <div class="fields">{game.players.map(input)}</div>,
  ]);
}

/** A photo that ends the tournament leaves its result to the desk. */
function KeepOrUndo({ report, version }: { report: Report; version: number }) {
  const undo = () => send(report, "undo", { game: report.number, version });
  if (report.atTable && hall.value.tournaments[report.desk.id]?.finished) return <Note>{t("desk.askReferee")}</Note>;
  return (
    <div class="row even">
      <Button closes onTap={undo} children={t("desk.takeBack")} />
      <Button closes kind="main" children={t("desk.keep")} />
    </div>
  );
}

async function photograph(report: Report, file: File, player?: number) {
  const { desk, pairing, number } = report;
  closeSheet();
  show(t("desk.photo"), <Waiting label={t("reading")} />);
  const [waiting, route] = [topSheet(), `photo?${query({ game: number, stamp: pairing.stamp, player })}`];
  const read: Schemas["PhotoResult"] = await send(report, route, file).finally(() => closeSheet(waiting));
  const [game, undecided] = [pairing.games[number], desk.game_rounds > 1 ? "desk.moreCombs" : "desk.noResultInPhoto"];
  const doubts = new Set(read.doubts.map((text, at) => translated("doubt", read.doubt_codes[at], text)));
  show(t("desk.photoRead"), [
    desk.scored && pointsLine(desk, game, read.totals),
    read.winners.length ? <p class="winner">{verdict(desk, game, read.winners)}</p> : <p>{t(undecided)}</p>,
    read.check && <Warning>{t(`desk.check.${read.check}`)}</Warning>,
    [...doubts].map((text) => <Warning>{text}</Warning>),
    <KeepOrUndo report={report} version={read.version} />,
  ]);
}

export function OtherWays(report: Report) {
  const [{ desk }, game] = [report, report.pairing.games[report.number]];
  const photo = (player?: number) => (
    <Button icon={Camera} onTap={() => pickPhoto((file) => photograph(report, file, player))}>
      {player === undefined ? t("desk.photo") : t("desk.photoOf", { name: nameIn(desk, player) })}
    </Button>
  );
  return (
    <div class="row even">
      {desk.scored && <Button icon={Hash} onTap={() => askPoints(report)} children={t("desk.enterPoints")} />}
      {!game.scores && (desk.game_rounds > 1 ? present(game).map(photo) : photo())}
    </div>
  );
}
