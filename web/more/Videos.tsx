// A video of a game: its upload, and how far the server has followed it.
import { signal } from "@preact/signals";
import { Video, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { titleOf } from "../games";
import { pickFiles } from "../shared/actions";
import { query } from "../shared/addresses";
import { Button, Card, Link, Note, type Option, Select, Warning } from "../shared/controls";
import { Failure, refusal } from "../shared/failure";
import { Head } from "../shared/frame";
import { useAnswer } from "../shared/loading";
import { memory } from "../shared/memory";
import { ask, orNull } from "../shared/server";
import { confirmFirst } from "../shared/sheets";
import type { Schemas } from "../shared/types";
import { joined, minutes, range, t, translated, when } from "../shared/words";
import { setInUse } from "./Sets";

const POLL_MS = 1000;
/** Uploads go on while other screens are shown. */
const sending = signal<{ name: string; share: number; stop: AbortController }[]>([]);
addEventListener("beforeunload", (event) => sending.peek().length > 0 && event.preventDefault());

/** With no game among the `options`, the video tells it. */
export async function sendVideo(file: File, options = {}) {
  const { most_bytes: most } = await ask("GET", "videos?limit=1");
  if (file.size > most) throw refusal("video-too-large", { n: Math.round(most / 1e9) });
  const upload = { name: file.name.slice(0, 200), share: 0, stop: new AbortController() };
  const { edition } = memory.peek();
  const others = () => sending.peek().filter(({ stop }) => stop !== upload.stop);
  const onProgress = (share: number) => Object.assign(sending, { value: [...others(), { ...upload, share }] });
  const fields = {
    ...options,
    name: upload.name,
    set: (await setInUse())?.name,
    edition: edition && JSON.stringify(edition.keys),
  };
  const awake = navigator.wakeLock?.request().catch(() => null); // a phone whose screen goes dark stops sending
  onProgress(0);
  await ask("POST", `videos?${query(fields)}`, file, { signal: upload.stop.signal, onProgress }).finally(() => {
    sending.value = others();
    awake?.then((lock) => lock?.release());
  });
}

function Followed({ video, reload }: { video: Schemas["Video"]; reload: () => void }) {
  const { id, state, moves: n, match, duration } = video;
  const pending = state === "waiting" || state === "following";
  const remove = () => orNull(ask("DELETE", `videos/${id}`)).then(reload);
  const stop = () => confirmFirst(t("video.stop"), t("video.stopYes"), remove);
  const progress =
    pending && t(`video.${state}`, { at: minutes(video.seconds), of: duration ? minutes(duration) : "?", n });
  const cross = (
    <Button kind="quiet" icon={X} label={t(pending ? "cancel" : "video.forget")} onTap={pending ? stop : remove} />
  );
  // A warning is a camera's trouble, or a reason of its own to check the match.
  const warnings = video.warnings?.map(({ code, message }) =>
    translated("video.warning", code, translated("camera", code, message)),
  );
  return (
    <Card title={video.name || when(video.created)} aside={cross}>
      {progress && <progress value={video.progress ?? undefined} aria-label={progress} />}
      <Note>
        {joined([
          video.game !== "auto" && titleOf(video),
          progress,
          match && t(video.sure ? "video.sure" : "video.notSure", { n }),
        ])}
      </Note>
      {[video.error && new Failure(video.error).message, ...(warnings ?? [])].map(
        (text) => text && <Warning>{text}</Warning>,
      )}
      {match && <Link href={`#replay/${match}`}>{t("video.check")}</Link>}
    </Card>
  );
}

export function Videos() {
  const [[kind, setKind], [players, setPlayers]] = [useState(""), useState("")];
  const { value, reload } = useAnswer(() => ask("GET", "videos?limit=8"), sending.value.length, POLL_MS);
  const games = value?.games.map((each): Option => [joined([each.game, each.mode], " "), titleOf(each)]) ?? [];
  const [[game, mode], counts] = [kind.split(" "), range(6, 1).map((n): Option => [n, `${n}`])];
  const choose = () => pickFiles({ accept: "video/*,.mkv,.mts" }, (file) => sendVideo(file, { game, mode, players }));
  const uploads = sending.value.map(({ name, share, stop }) => {
    const text = t("video.sending", { n: Math.floor(share * 100) });
    const cancel = <Button kind="quiet" icon={X} label={t("cancel")} onTap={() => stop.abort()} />;
    return (
      <Card
        title={name}
        aside={cancel}
        children={[<progress value={share} aria-label={text} />, <Note>{text}</Note>]}
      />
    );
  });
  return (
    <div class="stack narrow">
      <Head title={t("video.title")} back="#more" />
      <Note>{t("video.help")}</Note>
      <div class="fields">
        <Select label={t("video.game")} options={[["", t("video.anyGame")], ...games]} chosen={kind} pick={setKind} />
        <Select
          label={t("video.players")}
          options={[["", t("video.anyPlayers")], ...counts]}
          chosen={players}
          pick={setPlayers}
        />
      </div>
      <Button kind="main" icon={Video} onTap={choose} children={t("video.choose")} />
      {uploads}
      {value?.videos.map((video) => (
        <Followed key={video.id} video={video} reload={reload} />
      ))}
    </div>
  );
}
