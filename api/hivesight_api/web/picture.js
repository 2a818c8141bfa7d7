// The photo with its reading drawn over it, and enlarged crops of it.
import { h, svg } from "./dom.js";
import { allTiles, emptyCells, radius } from "./geometry.js";
import { label, ring } from "./marks.js";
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

function describe(game, tile, index) {
  return `${t("tile", { n: index + 1 })}: ${[...game.describe(tile), !tile.cell && t("loose")].filter(Boolean).join(", ")}`;
}

/** One tab stop for all the spots; the arrow keys move among them. */
export function spots(items, describeItem, pick, name) {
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
export function picture(game, reading, { lit, targets, onTile, onAdd }) {
  const [width, height] = reading.size;
  const tiles = allTiles(reading);
  const size = radius(tiles[0]);
  const addAtTap = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(event.currentTarget.getScreenCTM().inverse());
    return onAdd?.([x, y]);
  };
  const inView = ({ center: [x, y] }) => x > 0 && y > 0 && x < width && y < height;
  const viewBox = (onAdd ? [0, 0, width, height] : frame(reading, size * game.margin)).join(" ");
  return h("div", { class: "table" },
    svg("svg", { viewBox, role: "group", "aria-label": t("photoLabel"), onclick: addAtTap },
      reading.has_photo && svg("image", { href: `/v1/readings/${reading.id}/photo`, width, height, preserveAspectRatio: "none", "aria-hidden": true }),
      svg("g", { class: "marks", "aria-hidden": true },
        reading.boards.map(game.marks),
        reading.boards.length > 1 && reading.boards.map((board, index) => label(board.tiles[0].center, size, index + 1)),
        reading.mode === "worker-bee" && !reading.dealt && reading.loose.map((tile) => label(tile.center, size * 0.55, "−1")),
        reading.doubts.map((doubt) => doubt.center && ring(doubt.center, size * 0.38, "ring")),
        lit && svg("path", { class: "shade", d: `M0,0H${width}V${height}H0Z${[...new Set(lit)].map((tile) => `M${tile.corners.join(" ")}Z`).join("")}` }),
        targets?.map((point) => ring(point, size * 0.3, "solid target"))),
      onAdd
        ? spots(reading.boards.flatMap(emptyCells).filter(inView), (_, index) => t("emptyCell", { n: index + 1 }), (cell) => onAdd(cell.center), "empty")
        : spots(tiles, (tile, index) => describe(game, tile, index), (_, index) => onTile(index), "tile")));
}
