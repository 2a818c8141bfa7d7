// A photo with its marks as one canvas, to be shared.
import { h, svg } from "../dom.js";
import { frameOf, marksOf } from "./picture.js";

const WIDTH = 1080;
const STROKE_SCALE = 2.5; // lines are drawn for a phone's width, whatever the zoom

/** @param {Element} mark */
function pathOf(mark) {
  const [x, y, r] = ["cx", "cy", "r"].map((name) => Number(mark.getAttribute(name)));
  const path = new Path2D(
    mark.getAttribute("d") ?? (mark.matches("polygon") ? `M${mark.getAttribute("points")}Z` : ""),
  );
  if (mark.matches("circle")) path.arc(x, y, r, 0, 2 * Math.PI);
  return path;
}

/** Paints one mark as the style sheet would. @param {CanvasRenderingContext2D} pen @param {Element} mark */
function paint(pen, mark, /** @type {number} */ scale) {
  const style = getComputedStyle(mark);
  const [fillStyle, strokeStyle] = [style.fill, style.stroke].map((colour) => (colour === "none" ? "#0000" : colour));
  Object.assign(pen, { fillStyle, strokeStyle, lineWidth: Number.parseFloat(style.strokeWidth) });
  if (mark.matches("text")) {
    const [x, y, size] = ["x", "y", "font-size"].map((name) => Number(mark.getAttribute(name)));
    pen.font = `700 ${size}px system-ui, sans-serif`;
    pen.strokeText(mark.textContent ?? "", x, y);
    pen.fillText(mark.textContent ?? "", x, y);
    return;
  }
  pen.lineWidth *= STROKE_SCALE / scale;
  pen.fill(pathOf(mark));
  pen.stroke(pathOf(mark));
}

/** @param {import("./view.js").Reading} reading @param {HTMLImageElement} photo */
export function painted(game, reading, photo) {
  const [left, top, width, height] = frameOf(game, reading);
  const scale = WIDTH / Math.max(width, height);
  const canvas = h("canvas", { width: WIDTH, height: Math.round(height * scale) });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, (WIDTH - width * scale) / 2 - left * scale, -top * scale);
  pen.drawImage(photo, 0, 0, ...reading.size);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineCap: "round" });
  const stage = document.body.appendChild(svg("svg", { class: "unseen" }, marksOf(game, reading)));
  for (const mark of stage.querySelectorAll("polygon, circle, path, text")) paint(pen, mark, scale);
  stage.remove();
  return canvas;
}
