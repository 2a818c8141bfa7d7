// A photo's result or a match's score as one picture, in the page's language.
import { Download, Share2 } from "lucide-preact";
import { render } from "preact";
import { photoFrame } from "../board/Board";
import { INK } from "../board/marks";
import { GAMES, titleOf } from "../games";
import { Button } from "../shared/controls";
import { download, fileOf } from "../shared/server";
import { show } from "../shared/sheets";
import type { Reading } from "../shared/types";
import { joined, t, when } from "../shared/words";

const [WIDTH, MARGIN] = [1080, 56];
const [PAPER, DARK, FAINT, HONEY] = ["#f7f3ea", "#2a2113", "#6a5f4b", "#f5b32b"];
const HEIGHTS = { title: 96, note: 60, line: 104 };

type Pen = CanvasRenderingContext2D;
type Art = { height: number; draw: (pen: Pen) => void };
type Poster = { title: string; notes: string[]; lines: { text: string; value: string; lit?: boolean }[]; art?: Art };

function drawn({ title, notes, lines, art }: Poster) {
  let y = (art?.height ?? 0) + MARGIN / 2;
  const height = y + MARGIN / 2 + HEIGHTS.title + (notes.length + 1) * HEIGHTS.note + lines.length * HEIGHTS.line;
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height });
  const pen = canvas.getContext("2d") as Pen;
  art?.draw(pen);
  Object.assign(pen, { fillStyle: PAPER, textBaseline: "middle" }).fillRect(0, art?.height ?? 0, WIDTH, height);
  const row = (step: number, font: string, colour: string, text: string, value = "") => {
    Object.assign(pen, { font: `${font} system-ui, sans-serif`, fillStyle: colour, textAlign: "right" });
    const taken = value ? Math.min(pen.measureText(value).width, WIDTH / 2) + MARGIN : 0;
    pen.fillText(value, WIDTH - MARGIN, y + step / 2, WIDTH / 2);
    Object.assign(pen, { textAlign: "left" }).fillText(text, MARGIN, y + step / 2, WIDTH - 2 * MARGIN - taken);
    y += step;
  };
  row(HEIGHTS.title, "800 60px", DARK, title);
  for (const { text, value, lit } of lines) {
    if (lit) Object.assign(pen, { fillStyle: HONEY }).fillRect(MARGIN / 2, y + 6, WIDTH - MARGIN, HEIGHTS.line - 12);
    row(HEIGHTS.line, "600 54px", DARK, text, value);
  }
  for (const text of [...notes, "hivesight"]) row(HEIGHTS.note, "36px", FAINT, text);
  return canvas;
}

/** Shows the picture, to share or save. Browsers share files only over HTTPS. */
export async function sharePoster(poster: Poster) {
  const blob = await new Promise<Blob | null>((resolve) => drawn(poster).toBlob(resolve, "image/jpeg", 0.9));
  const files = [new File([blob as Blob], `${poster.title}.jpg`, { type: "image/jpeg" })];
  const share = () => navigator.share({ files }).catch(() => null); // closing the phone's sheet rejects too
  const alt = joined([poster.title, ...poster.lines.map(({ text, value }) => `${text} ${value}`)], ". ");
  show(t("sharePicture"), [
    <img class="poster" src={URL.createObjectURL(files[0])} alt={alt} />,
    navigator.canShare?.({ files }) && <Button kind="main" icon={Share2} onTap={share} children={t("share")} />,
    <Button icon={Download} onTap={() => download(files[0], files[0].name)} children={t("savePicture")} />,
  ]);
}

/** The photo with the marks that the page draws on it. */
async function marked(reading: Reading): Promise<Art> {
  const { marks, margin } = GAMES[reading.game].photo;
  const frame = photoFrame(
    reading,
    reading.boards.flatMap((board) => board.tiles),
    margin,
  );
  const [scale, holder, overlay] = [WIDTH / frame[2], document.createElement("div"), new Image()];
  const [height, children] = [Math.round(frame[3] * scale), reading.boards.map((board) => marks(board, reading))];
  render(<svg viewBox={frame.join(" ")} width={WIDTH} height={height} {...INK} children={children} />, holder);
  overlay.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(holder.children[0]))}`;
  const [photo] = await Promise.all([fileOf(`readings/${reading.id}/photo`).then(createImageBitmap), overlay.decode()]);
  const draw = (pen: Pen) => {
    pen.drawImage(photo, -frame[0] * scale, -frame[1] * scale, reading.size[0] * scale, reading.size[1] * scale);
    pen.drawImage(overlay, 0, 0);
  };
  return { height, draw };
}

export async function sharePhoto(reading: Reading) {
  const lines = reading.boards.map((board, at) => ({
    text: joined([reading.boards[1] && t("comb", { n: at + 1 }), GAMES[reading.game].photo.headline(board)], ": "),
    value: t(board.legal ? "legal" : "notLegal"),
  }));
  const notes = [when(reading.created), ...(reading.sure ? [] : [t("notSure")])];
  await sharePoster({
    title: titleOf(reading),
    lines,
    notes,
    art: reading.has_photo ? await marked(reading) : undefined,
  });
}
