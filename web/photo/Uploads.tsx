// Taking, choosing, dropping or pasting a photo, and what has become of it.
import { Camera, ImageUp, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Thumbnail } from "../board/Backdrop";
import { GAMES, isReadable, partOf } from "../games";
import { openRecord } from "../games/hive/records";
import { sendVideo } from "../more/Videos";
import { pickPhoto, run } from "../shared/actions";
import { Button, Note } from "../shared/controls";
import { failed, isPassing, messageOf } from "../shared/failure";
import { may } from "../shared/memory";
import { closeSheet, go, sheets } from "../shared/navigation";
import type { Match } from "../shared/types";
import { joined, t } from "../shared/words";
import { drop, enqueue, isHopeless, open, photoQuery, retry, type Upload, uploads } from "./queue";
import { takePhoto } from "./Viewfinder";

type Purpose = { match?: Match; wish?: Record<string, number> };
/** That of the screen, for a photo that is dropped or pasted on it. */
export const purpose: Purpose = {};

const optionsFor = ({ match }: Purpose) => match?.photo_options ?? { game: "auto" };

function read(file: Blob, aim: Purpose) {
  const { match, wish } = aim;
  closeSheet(sheets.peek()[0]?.id);
  enqueue(file, optionsFor(aim), match?.id, match && (wish ?? partOf(match).wish?.(match)));
}

const shoot = (aim: Purpose) => takePhoto({ asked: photoQuery(optionsFor(aim)), take: (file) => read(file, aim) });

/** The camera is the screen's main action, unless it is `plain`. */
export function PhotoButtons({ plain, ...aim }: Purpose & { plain?: boolean }) {
  if (aim.match && !isReadable(aim.match.game)) return <Note>{t("error.needs-computer")}</Note>;
  return [
    <Button kind={!plain && "main"} icon={Camera} onTap={() => shoot(aim)} children={t("take")} />,
    <Button icon={ImageUp} label={t("choose")} onTap={() => pickPhoto((file) => read(file, aim))} />,
  ];
}

function receive(file: File) {
  if (may.browse && /\.(pgn|uhp|txt)$/i.test(file.name)) return openRecord(file);
  const isVideo = file.type.startsWith("video/") || /\.(mkv|mts|mov|mp4)$/i.test(file.name);
  return may.host && isVideo ? go("#videos").then(() => sendVideo(file)) : read(file, purpose);
}

export function takeDrops() {
  const take = (data: DataTransfer | null) =>
    may.write && [...(data?.files ?? [])].map((file) => run(() => receive(file)));
  for (const name of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(name, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name === "drop") take(event.dataTransfer);
    });
  }
  addEventListener("paste", (event) => take(event.clipboardData));
}

function remedies(upload: Upload) {
  const { error, match, image } = upload;
  if (!isHopeless(upload)) return <Button onTap={() => retry(upload)} children={t("tryAgain")} />;
  const seen = failed(error, "wrong-game") && error.problem.game;
  const games = seen ? [seen] : failed(error, "no-board") && !match ? Object.keys(GAMES).filter(isReadable) : [];
  const readAs = (game: string) => (
    <Button onTap={() => enqueue(image, { game })} children={t("readAs", { game: t(`game.${game}`) })} />
  );
  return [
    <Button kind="main" icon={Camera} onTap={() => shoot(purpose)} children={t("anotherPhoto")} />,
    games.map(readAs),
  ];
}

function Row({ upload }: { upload: Upload }) {
  const { image, reading, error, share } = uploads.value.find((each) => each === upload) ?? upload;
  const hopeless = isHopeless(upload);
  const title = t(
    reading ? "photoRead" : hopeless ? "notRead" : error ? "notSent" : share === 1 ? "reading" : "sending",
  );
  const why = Boolean(error) && joined([messageOf(error), isPassing(error) && t("photoKept")], " ");
  return (
    <li class="stack">
      <div class="bar">
        <Thumbnail file={image} />
        <div class="what">
          <b>{title}</b>
          {!reading && !error && (
            <progress aria-label={title} {...(share && share < 1 ? { value: share } : {})} key={share === 1} />
          )}
        </div>
        <Button kind="quiet" icon={X} label={t(reading || hopeless ? "close" : "cancel")} onTap={() => drop(upload)} />
      </div>
      {why && [<p role="alert">{why}</p>, <div class="row even">{remedies(upload)}</div>]}
      {reading && <Button onTap={() => open(upload)} children={t("seePhoto")} />}
    </li>
  );
}

export function Uploads() {
  const rows = uploads.value.map((upload) => <Row key={upload.key} upload={upload} />);
  useEffect(() => void (rows.length && scrollTo(0, 0)), [rows.length]);
  return rows.length > 0 && <ul id="upload" class="card asking" children={rows} />;
}
