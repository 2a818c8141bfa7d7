// The photo with its reading drawn over it, and enlarged crops of it.
import { h, svg } from "./dom.js";
import { allTiles, between, emptyCells, radius, tileAt } from "./geometry.js";
import { t } from "./words.js";

let loaded = { id: null };

/** Resolves to the reading's photo, or to null if the server has dropped it. */
export function photoOf(reading) {
  if (loaded.id !== reading.id) {
    const image = h("img", { src: reading.has_photo && `/v1/readings/${reading.id}/photo` });
    loaded = { id: reading.id, image: image.decode().then(() => image, () => null) };
  }
  return loaded.image;
}

/** A square of the photo, `reach` pixels each way from `center`. */
export function crop(photo, reading, center, reach) {
  const canvas = h("canvas", { width: 320, height: 320, "aria-hidden": true });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#888", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, 320, 320);
  pen.scale(160 / reach, 160 / reach);
  if (photo) pen.drawImage(photo, reach - center[0], reach - center[1], ...reading.size);
  return canvas;
}

export const pieceName = (piece) => `${t(`insect.${piece[1]}`)} (${t(`colour.${piece[0]}`)})`;

function describe(tile, index) {
  const shown = tile.piece ? [pieceName(tile.piece)] : (tile.edges?.map((edge) => t(`symbol.${edge}`)) ?? [t("faceDown")]);
  return `${t("tile", { n: index + 1 })}: ${[...shown, tile.power && t(`power.${tile.power}`), !tile.cell && t("loose")].filter(Boolean).join(", ")}`;
}

const label = ([x, y], size, text) => svg("text", { x, y, "font-size": size }, text);
const ring = ([cx, cy], r, name) => svg("circle", { cx, cy, r, class: name });

function star([x, y], size, points, dip, name) {
  const corners = Array.from({ length: 2 * points }, (_, step) => {
    const [angle, reach] = [(step * Math.PI) / points, size * (step % 2 ? dip : 1)];
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  });
  return svg("polygon", { points: corners.join(" "), class: name });
}

function combMarks(board) {
  const joint = (cells) => [between(...cells.map((cell) => tileAt(board, cell).center), 0.5), radius(tileAt(board, cells[0]))];
  const { matches, forfeited, cores, removed } = board.explanation;
  return [
    removed.map((cell) => svg("polygon", { points: tileAt(board, cell).corners.join(" "), class: "off" })),
    matches.map(joint).map(([at, size]) => ring(at, size * 0.12, "solid")),
    forfeited.map(joint).map(([at, size]) => star(at, size * 0.34, 3, 0.5, "solid wrong")),
    cores.map((cell) => tileAt(board, cell)).map((tile) => star(tile.center, radius(tile) * 0.28, 5, 0.45, "solid")),
    board.violations.filter(({ rule }) => rule === "mismatch").map(({ cells }) => {
      const [[x, y], size] = joint(cells);
      const arm = size * 0.2;
      const d = `M${x - arm},${y - arm}l${2 * arm},${2 * arm}m0,${-2 * arm}l${-2 * arm},${2 * arm}`;
      return ["rim", "cross"].map((name) => svg("path", { d, class: name }));
    }),
  ];
}

function hiveMarks(board) {
  return [
    board.violations.flatMap(({ cells }) => cells).map((cell) => svg("polygon", { points: tileAt(board, cell).corners.join(" "), class: "off" })),
    board.tiles.map((tile) => label([tile.center[0], tile.center[1] + radius(tile) * 0.4], radius(tile) * 0.42, tile.piece + (tile.height > 1 ? ` ↑${tile.height}` : ""))),
  ];
}

/** One tab stop for all the spots; the arrow keys move among them. */
function spots(items, describeItem, pick, name) {
  const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
  const made = items.map((item, index) => {
    const onclick = (event) => {
      event.stopPropagation();
      return pick(item, index);
    };
    const onkeydown = (event) => {
      if (!(event.key in steps) && event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      return event.key in steps ? made.at((index + steps[event.key]) % made.length).focus() : pick(item, index);
    };
    const onfocus = () => made.forEach((spot, other) => spot.setAttribute("tabindex", other === index ? 0 : -1));
    return svg("polygon", {
      points: item.corners.join(" "), class: `spot ${name}`, role: "button", tabindex: index ? -1 : 0,
      "aria-label": describeItem(item, index), "data-key": `${name}-${index}`, onclick, onkeydown, onfocus,
    });
  });
  return made;
}

/** The part of the photo that holds the tiles, so that they are large enough to tap on a phone. */
function frame(reading, margin) {
  const points = [...allTiles(reading).flatMap((tile) => tile.corners), ...reading.doubts.map((doubt) => doubt.center).filter(Boolean)];
  const [[left, right], [top, bottom]] = reading.size.map((side, axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.max(Math.min(...values) - margin, 0), Math.min(Math.max(...values) + margin, side)];
  });
  return [left, top, right - left, bottom - top];
}

/** `lit` are tiles to pick out, and `targets` points that a piece can go to. With `onAdd`, a tap adds a tile; otherwise it opens one. */
export function picture(reading, { lit, targets, onTile, onAdd }) {
  const [width, height] = reading.size;
  const tiles = allTiles(reading);
  const size = radius(tiles[0]);
  const addAtTap = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
    return onAdd?.([x, y]);
  };
  const inView = ({ center: [x, y] }) => x > 0 && y > 0 && x < width && y < height;
  const viewBox = (onAdd ? [0, 0, width, height] : frame(reading, size * (reading.game === "hive" ? 2 : 0.7))).join(" ");
  return h("div", { class: "table" },
    svg("svg", { viewBox, role: "group", "aria-label": t("photoLabel"), onclick: addAtTap },
      reading.has_photo && svg("image", { href: `/v1/readings/${reading.id}/photo`, width, height, preserveAspectRatio: "none", "aria-hidden": true }),
      svg("g", { class: "marks", "aria-hidden": true },
        reading.boards.map((board) => (board.score ? combMarks(board) : hiveMarks(board))),
        reading.boards.length > 1 && reading.boards.map((board, index) => label(board.tiles[0].center, size, index + 1)),
        reading.mode === "worker-bee" && !reading.dealt && reading.loose.map((tile) => label(tile.center, size * 0.55, "−1")),
        reading.doubts.map((doubt) => doubt.center && ring(doubt.center, size * 0.38, "ring")),
        lit && svg("path", { class: "shade", d: `M0,0H${width}V${height}H0Z${[...new Set(lit)].map((tile) => `M${tile.corners.join(" ")}Z`).join("")}` }),
        targets?.map((point) => ring(point, size * 0.3, "solid target"))),
      onAdd
        ? spots(reading.boards.flatMap(emptyCells).filter(inView), (_, index) => t("emptyCell", { n: index + 1 }), (cell) => onAdd(cell.center), "empty")
        : spots(tiles, describe, (_, index) => onTile(index), "tile")));
}
