// A game under a camera, for those who watch it.
import { Maximize2, VideoOff } from "lucide-preact";
import { lastMove, Position } from "../board/Position";
import { titleOf } from "../games";
import { Scores } from "../match/Scores";
import { Stepper } from "../match/Stepper";
import { moveLine, resultText, statusText } from "../match/words";
import { Card, Link } from "../shared/controls";
import { Head } from "../shared/frame";
import { ask } from "../shared/server";
import type { Camera } from "../shared/types";
import { joined, named, t } from "../shared/words";
import { Face } from "./clocks";
import { tableName } from "./event";
import { asPlayed, hall } from "./state";

type Filmed = { camera: Camera };

export const cameraName = ({ name, number }: Camera) =>
  joined([name.match(/\d+/)?.[0] !== `${number}` && tableName(number), named(name)]);
export const clockOf = ({ game }: Camera) => ({
  id: game.id ?? "",
  full: hall.value.tournaments[game.tournament ?? ""]?.plan.clock_minutes,
});
const faces = (camera: Camera) => (side: number) => <Face side={side} {...clockOf(camera)} />;

export const CameraScores = ({ camera }: Filmed) => <Scores played={asPlayed(camera.game)} more={faces(camera)} />;

export const Signal = ({ camera: { status } }: Filmed) => (
  <span class={`signal ${status}`} children={[status === "dead" && <VideoOff />, t(`live.status.${status}`)]} />
);

export function Latest({ camera }: Filmed) {
  const played = asPlayed(camera.game);
  if (played.finished) return <p class="winner">{resultText(played)}</p>;
  const last = lastMove(played);
  const wrong = last?.violations.length && played.alerts.includes(last.id) && t("live.illegal");
  const line = joined([last ? moveLine(played, last) : t("live.noMoves"), wrong]);
  return <p class={wrong ? "latest bad" : "latest"} children={[line, <small>{statusText(played)}</small>]} />;
}

export const Watched = ({ camera }: Filmed) => (
  <Card title={cameraName(camera)} kind="watched" aside={<Signal camera={camera} />}>
    <CameraScores camera={camera} />
    <Position played={asPlayed(camera.game)} still />
    <div class="row ends">
      <Latest camera={camera} />
      <Link
        kind="quiet bare"
        icon={Maximize2}
        href={`#board/${camera.id}`}
        label={t("live.watch", { name: camera.name })}
      />
    </div>
  </Card>
);

export function Broadcast({ camera }: Filmed) {
  const before = (id: number) => ask("GET", `hall/cameras/${camera.id}/game?before=${id}`).then(asPlayed);
  return (
    <div class="stack screen">
      <Head
        title={joined([cameraName(camera), titleOf(camera.game)])}
        back="#all"
        children={<Signal camera={camera} />}
      />
      <Stepper key={camera.game.id} played={asPlayed(camera.game)} before={before} clock={faces(camera)} />
    </div>
  );
}
