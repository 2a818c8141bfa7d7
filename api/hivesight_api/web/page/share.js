// A photo's result or a match's score as one picture, in the page's language.
import { button, h, linkButton, showDialog } from "../dom.js";
import { language, t } from "../words.js";
import { buttonRow } from "./parts.js";

const WIDTH = 1080;
const MARGIN = 56;
const [PAPER, INK, FAINT, HONEY] = ["#faf6ec", "#2a2113", "#6a5f4b", "#f5b32b"];
const HEIGHTS = { title: 96, note: 60, line: 104 };

/** @typedef {{ text: string, value?: string, lit?: boolean }} Line */
/** @typedef {{ title: string, notes: string[], lines: Line[], art?: HTMLCanvasElement | null }} Poster */

/** @param {Poster} poster */
function drawn({ title, notes, lines, art }) {
  const top = art ? Math.round((art.height * WIDTH) / art.width) : 0;
  const height = top + MARGIN + HEIGHTS.title + (notes.length + 1) * HEIGHTS.note + lines.length * HEIGHTS.line;
  const canvas = h("canvas", { width: WIDTH, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { fillStyle: PAPER, textBaseline: "middle", lang: language }).fillRect(0, 0, WIDTH, height);
  if (art) pen.drawImage(art, 0, 0, WIDTH, top);
  let y = top + MARGIN / 2;
  const row = (step, font, colour, text, value = "") => {
    Object.assign(pen, { font: `${font} system-ui, sans-serif`, fillStyle: colour, textAlign: "right" });
    const taken = value ? Math.min(pen.measureText(value).width, WIDTH / 2) + MARGIN : 0;
    pen.fillText(value, WIDTH - MARGIN, y + step / 2, WIDTH / 2);
    Object.assign(pen, { textAlign: "left" }).fillText(text, MARGIN, y + step / 2, WIDTH - 2 * MARGIN - taken);
    y += step;
  };
  row(HEIGHTS.title, "800 60px", INK, title);
  for (const { text, value, lit } of lines) {
    if (lit) Object.assign(pen, { fillStyle: HONEY }).fillRect(MARGIN / 2, y + 6, WIDTH - MARGIN, HEIGHTS.line - 12);
    row(HEIGHTS.line, "600 54px", INK, text, value);
  }
  for (const text of [...notes, "hivesight"]) row(HEIGHTS.note, "36px", FAINT, text);
  return canvas;
}

/** Shows the picture, to share or save. Browsers share files only over HTTPS. @param {Poster} poster */
export async function sharePoster(poster) {
  const blob = await new Promise((resolve) => drawn(poster).toBlob(resolve, "image/jpeg", 0.9));
  const file = new File([blob], `${poster.title}.jpg`, { type: blob.type });
  const source = URL.createObjectURL(file);
  const share = () => navigator.share({ files: [file] }).catch(() => null); // closing the phone's sheet rejects too
  const alt = [poster.title, ...poster.lines.map(({ text, value }) => `${text} ${value ?? ""}`)].join(". ");
  showDialog(
    t("sharePicture"),
    h("img", { class: "poster", src: source, alt }),
    buttonRow(
      navigator.canShare?.({ files: [file] }) && button(t("share"), share, { class: "main" }),
      linkButton(t("savePicture"), source, { download: file.name }),
    ),
  );
}
