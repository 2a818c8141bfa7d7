// The live camera, with the tiles that it has found. It takes the photo by itself once two views agree and are sure.
import { Camera, ImageUp } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { allTiles, outline } from "../board/geometry";
import { lens } from "../camera/lens";
import { GAMES } from "../games";
import { setInUse } from "../more/Sets";
import { CAMERA, pickPhoto } from "../shared/actions";
import { query } from "../shared/addresses";
import { Button } from "../shared/controls";
import { failed, messageOf } from "../shared/failure";
import { may } from "../shared/memory";
import { openSheet } from "../shared/navigation";
import { attempt, pause } from "../shared/server";
import { Sheet } from "../shared/sheets";
import type { Reading } from "../shared/types";
import { knows, t } from "../shared/words";

const LONG_SIDE = 1920;
const [BETWEEN_MS, AFTER_FAILURE_MS] = [250, 1500]; // two views of one instant would be one view

/** `asked` is the query that the photo will be read with. */
type Props = { asked: string; take: (photo: Blob) => unknown };
type Sight = { advice: string; reading?: Reading };

/** What two views must share. Symbols are left out, since unknown artwork may be named anew in each. */
const gist = ({ game, boards }: Reading) =>
  JSON.stringify(
    boards.map((board) => {
      const labels = board.tiles.map(({ center, corners, cell, confidence, edges, ...rest }) => JSON.stringify(rest));
      return [game, GAMES[game].photo.headline(board), board.legal, labels.sort()];
    }),
  );

function adviceOn({ sure, doubts }: Reading) {
  const keys = doubts.flatMap(({ cause, code }) => [`aim.${cause}`, `aim.${code}`]);
  return t(sure ? "aim.hold" : (keys.find(knows) ?? "aim.unsure"));
}

function Viewfinder({ asked, take }: Props) {
  const [video, camera] = [useRef<HTMLVideoElement>(null), useRef<ReturnType<typeof lens> | null>(null)];
  const [{ advice, reading }, setSight] = useState<Sight>({ advice: t("aim.none") });

  async function watch({ snapshot }: ReturnType<typeof lens>, signal: AbortSignal) {
    let [agreed, set]: [string, string?] = [""];
    while (!signal.aborted) {
      const before = agreed;
      agreed = "";
      try {
        if (set === undefined) await snapshot(); // so that the picture shows while the reader is still loading
        set ??= (await setInUse(signal))?.name ?? "";
        const photo = await snapshot();
        const seen: Reading =
          photo && (await attempt("POST", `readings?${asked}&${query({ set })}&store=false`, photo, { signal }));
        agreed = seen?.sure ? gist(seen) : "";
        if (photo && agreed && agreed === before && !signal.aborted) return take(photo);
        if (seen) setSight({ advice: adviceOn(seen), reading: seen });
      } catch (error) {
        setSight({ advice: failed(error, "no-board") ? t("aim.none") : messageOf(error) });
        if (failed(error, "no-camera")) return;
        if (!failed(error, "no-board")) await pause(AFTER_FAILURE_MS, signal);
      }
      await pause(Math.max(BETWEEN_MS, may.betweenLooksMs), signal);
    }
  }

  useEffect(() => {
    const closed = new AbortController();
    camera.current = lens(video.current as HTMLVideoElement, closed.signal, LONG_SIDE);
    watch(camera.current, closed.signal).finally(() => {
      camera.current = null;
    });
    return () => closed.abort();
  }, []);

  /** With no live picture, the phone's camera app takes it. */
  async function shoot() {
    const photo = video.current?.videoWidth && (await camera.current?.snapshot());
    return photo ? take(photo) : pickPhoto(take, CAMERA);
  }

  return (
    <Sheet title={t("take")}>
      <div class={reading?.sure ? "sight finder sure" : "sight finder"}>
        <video ref={video} muted playsInline autoPlay aria-label={t("aim.picture")} />
        {reading && (
          <svg aria-hidden="true" viewBox={`0 0 ${reading.size.join(" ")}`}>
            {allTiles(reading).map((tile) => tile.corners && <path d={outline(tile)} />)}
          </svg>
        )}
      </div>
      <p class="advice" role="status" children={advice} />
      <div class="dock loose">
        <Button kind="main" icon={Camera} onTap={shoot} children={t("aim.now")} />
        <Button icon={ImageUp} label={t("choose")} onTap={() => pickPhoto(take)} />
      </div>
    </Sheet>
  );
}

// A browser opens a file chooser only within the tap itself, so a tap cannot wait for the list of cameras. Until that
// comes, a camera is assumed: without one the viewfinder still offers the chooser. Plain HTTP has no `mediaDevices`.
let hasCamera = Boolean(navigator.mediaDevices);
navigator.mediaDevices?.enumerateDevices().then((devices) => {
  hasCamera = devices.some(({ kind }) => kind === "videoinput");
});

export const takePhoto = (props: Props) =>
  hasCamera ? openSheet(<Viewfinder {...props} />) : pickPhoto(props.take, CAMERA);
