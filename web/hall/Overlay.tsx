// One camera's game on a transparent page, for OBS.
import { Position } from "../board/Position";
import { asked } from "../shared/addresses";
import { t } from "../shared/words";
import { asPlayed, cameras, Hall } from "./state";
import { CameraScores, Latest } from "./watching";

function Banner() {
  const wanted = (asked("table") ?? "1").toLowerCase();
  const camera =
    cameras().find(({ name }) => name.toLowerCase() === wanted) ??
    cameras().find(({ place }) => place === Number(wanted));
  if (!camera) return <div class="banner">{t("live.noTables")}</div>;
  const board = asked("board") !== null && <Position played={asPlayed(camera.game)} still />;
  return <div class="banner" children={[<CameraScores camera={camera} />, board, <Latest camera={camera} />]} />;
}

export default () => <Hall children={<Banner />} />;
