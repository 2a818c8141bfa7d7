// The referee's card for each camera: its picture, its game and its alerts.
import * as icon from "lucide-preact";
import { Aiming, Frame, isSlow, Rate, type Sight, troubleText, useSights } from "../camera/sight";
import { titleOf } from "../games";
import { ClockRow } from "../hall/clocks";
import { asPlayed, cameras } from "../hall/state";
import { CameraScores, cameraName, clockOf, Latest, Signal } from "../hall/watching";
import { Evidence, MoveSheet, Remarks } from "../match/Moves";
import { Questions } from "../match/Questions";
import { WithSession } from "../match/session";
import { moveLine, sideOptions } from "../match/words";
import { Button, Card, Field, Note, NumberField, numberIn, Tick, textIn, Warning } from "../shared/controls";
import { openSheet } from "../shared/navigation";
import { ask } from "../shared/server";
import { confirmDelete, confirmFirst, Menu, show, showForm } from "../shared/sheets";
import type { Camera, Move, Played } from "../shared/types";
import { joined, named, t } from "../shared/words";
import { showGame } from "./game";
import { askTable } from "./pairing";
import { GameFields, rulesIn } from "./plan";

function Aim({ id }: { id: string }) {
  const sight = useSights().value?.find((each) => each.id === id);
  return sight && <Aiming sight={sight} />;
}
const showAim = ({ id, name }: Pick<Camera, "id" | "name">) => show(named(name), <Aim id={id} />);

export async function addPhoneTable() {
  const games = [...(await ask("GET", "hall/games")), { game: "honeycombs", mode: "puzzle" }];
  const create = async (data: FormData) => {
    const own = {
      name: textIn(data, "name"),
      players: numberIn(data, "players"),
      tournament_rules: data.has("strict"),
    };
    const table = await ask("POST", "tables", { ...rulesIn(games, data), ...own });
    setTimeout(() => showAim(table)); // once this sheet has closed
  };
  const fields = [
    <Field label={t("live.name")} name="name" maxLength={60} required />,
    <GameFields games={games} />,
    <NumberField label={t("desk.table_size")} name="players" max={6} />,
    <Tick label={t("live.tournamentRules")} name="strict" />,
  ];
  showForm(t("live.addPhone"), create, fields, t("create"));
}

/** Newest first. A move whose only fault is its guessed order is left to the question about that. */
export function toCheck({ game }: Camera) {
  const asked = ({ violations, doubt_codes }: Move) =>
    game.questions.length > 0 && !violations.length && doubt_codes.every((code) => code === "order");
  const { moves } = asPlayed(game);
  return moves.filter((move) => game.alerts.includes(move.id) && !asked(move)).reverse();
}

function Alert({ played, move }: { played: Played; move: Move }) {
  const correct = () =>
    openSheet(<WithSession id={played.id} children={(session) => <MoveSheet session={session} id={move.id} />} />);
  const dismiss = () => ask("PATCH", `matches/${played.id}/entries/${move.id}`, { seen: true });
  return (
    <div class="card doubts" role="alert">
      <h3>{moveLine(played, move)}</h3>
      <Remarks played={played} move={move} />
      <Evidence played={played} move={move} />
      <div class="row even">
        <Button onTap={correct} children={t("live.correct")} />
        <Button onTap={dismiss} children={t("live.dismiss")} />
      </div>
    </div>
  );
}

function CameraCard({ camera, sight }: { camera: Camera; sight?: Sight }) {
  const [{ game, id, status, source }, played, clock] = [camera, asPlayed(camera.game), clockOf(camera)];
  // It names the game that was on the screen, so that a second phone cannot end the next one unseen.
  const next = () => ask("POST", `tables/${id}/next?game=${game.id}`);
  const askNext = () =>
    game.finished || !game.moves.length ? next() : confirmFirst(t("live.reallyEnd"), t("live.end"), next);
  const remove = () =>
    confirmDelete(t("live.reallyRemove", { name: named(camera.name) }), () => ask("DELETE", `tables/${id}`));
  const film = (number: number) => ask("PUT", `tables/${id}/number`, { number });
  const renumber = () => askTable(cameraName(camera), t("live.filmsTable"), camera.number, film);
  const timed = !game.finished && !played.details.tiles && (clock.full || !game.tournament);
  return (
    <Card title={cameraName(camera)} kind="camera" aside={<Signal camera={camera} />}>
      <Note>
        {joined([
          titleOf(game),
          game.tournament ? t("round", { n: game.round }) : t("live.friendly"),
          source === "phone" ? t("camera.phone") : source,
        ])}
      </Note>
      <CameraScores camera={camera} />
      {camera.trouble && <Warning>{troubleText(camera)}</Warning>}
      {status === "live" && isSlow(sight) && <Warning children={[t("camera.slow"), <Rate rate={sight?.rate} />]} />}
      <Frame id={id} status={status} />
      <Latest camera={camera} />
      {(game.finished || played.details.joined) && <Note>{t(game.finished ? "live.clearIt" : "live.joined")}</Note>}
      {timed && <ClockRow {...clock} faces={false} names={sideOptions(played).map(([, name]) => name)} />}
      {game.questions.length > 0 && (
        <WithSession id={played.id} children={(session) => <Questions session={session} />} />
      )}
      {toCheck(camera).map((move) => (
        <Alert key={move.id} played={played} move={move} />
      ))}
      <div class="row even">
        <Button onTap={() => showGame(played.id)} children={t("live.moves")} />
        <Button onTap={askNext} children={t("live.next")} />
        <Menu
          title={cameraName(camera)}
          items={[
            [icon.Focus, t("live.aim"), () => showAim(camera)],
            [icon.Hash, t("live.number"), renumber],
            source === "phone" && [icon.Trash2, t("delete"), remove],
          ]}
        />
      </div>
    </Card>
  );
}

export function Cameras() {
  const sights = useSights().value;
  return (
    <div class="hall">
      {cameras().map((camera) => (
        <CameraCard key={camera.id} camera={camera} sight={sights?.find(({ id }) => id === camera.id)} />
      ))}
    </div>
  );
}
