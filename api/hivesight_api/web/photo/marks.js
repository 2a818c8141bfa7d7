// What is drawn over a photo, in its pixels.
import { svg } from "../dom.js";
import { knows, t } from "../words.js";
import { tileAt } from "./geometry.js";

export const label = (at, size, text) => svg("text", { x: at[0], y: at[1], "font-size": size }, text);
export const ring = (at, r, name) => svg("circle", { cx: at[0], cy: at[1], r, class: name });

export function star([x, y], size, points, dip, name) {
  const corners = Array.from({ length: 2 * points }, (_, step) => {
    const [angle, reach] = [(step * Math.PI) / points, size * (step % 2 ? dip : 1)];
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  });
  return svg("polygon", { points: corners.join(" "), class: name });
}

/** Outlines the cells of a board that break a rule. */
export const faults = (board) =>
  board.violations
    .flatMap(({ cells }) => cells)
    .map((cell) => svg("polygon", { points: tileAt(board, cell).corners.join(" "), class: "off" }));

/** One side of a tile, as a piece of a path. */
export const sidePath = (tile, side) => `M${tile.corners.at(side - 1)}L${tile.corners[side]}`;

export const PAINTS = new Map(
  Object.entries({
    red: "#d72828",
    orange: "#f0871e",
    yellow: "#f0d72d",
    green: "#32a041",
    cyan: "#28b9be",
    blue: "#2d64d7",
    purple: "#8c3cb9",
    pink: "#f06eb4",
    brown: "#734623",
    black: "#191919",
    grey: "#878787",
    white: "#f5f5f5",
  }),
);
export const paint = (name) => PAINTS.get(name) ?? "#878787";
export const paintName = (name) =>
  name === null ? t("paint.none") : knows(`paint.${name}`) ? t(`paint.${name}`) : name;
export const swatch = (name) =>
  svg(
    "svg",
    { viewBox: "0 0 2 2", class: "swatch", "aria-hidden": true },
    svg("circle", { cx: 1, cy: 1, r: 0.9, fill: name ? paint(name) : "none" }),
  );
