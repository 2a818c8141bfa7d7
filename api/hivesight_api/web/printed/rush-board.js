// A BeeRush sheet, drawn from the match.
import { h, svg } from "../dom.js";
import { DIRECTIONS } from "../photo/geometry.js";
import { paint, sidePath } from "../photo/marks.js";
import { beside, box, colourOf, hexagon, polygon, UNIT } from "./hexes.js";
import { t } from "./words.js";

/** The name of an edge, whichever of its two cells comes first. */
export const edgeKey = (edge) => edge.map(String).sort().join(" ");

/** Each edge once, with who drew it. Its `corners` are those of the part of the sheet that is nearest to it. */
export function edgesOf({ board }) {
  const edges = board.flatMap(({ cell, strokes }) =>
    DIRECTIONS.map((_, side) => {
      const [here, there] = [hexagon(cell), hexagon(beside(cell, side))];
      const corners = [here.center, here.corners.at(side - 1), there.center, here.corners[side]];
      return { edge: [cell, there.cell], player: strokes[side], path: sidePath(here, side), corners };
    }),
  );
  return new Map(edges.map((each) => [edgeKey(each.edge), each]));
}

/** `offered` are the edges to hint at, `chosen` is the edge or cell that awaits a yes, and `spots` take the taps. */
export function rushBoard(match, offered, chosen, spots) {
  const ink = (player) => paint(colourOf(match, player));
  const drawn = [...edgesOf(match).values()].filter(({ player }) => player !== null);
  const signature = ({ cell, player }) => {
    const [cx, cy] = hexagon(cell).center;
    return svg("circle", { cx, cy, r: 0.24 * UNIT, fill: ink(player) });
  };
  const marks = [
    match.board.map(({ cell }) => polygon(cell, { class: "paper" })),
    match.board.map(({ cell, colour }) => colour && polygon(cell, { class: "tint", fill: paint(colour) })),
    offered.length > 0 && svg("path", { d: offered.map(({ path }) => path).join(""), class: "offered" }),
    chosen?.path && svg("path", { d: chosen.path, class: "aimed" }),
    chosen?.cell && polygon(chosen.cell, { class: "aimed" }),
    drawn.map(({ path, player }) => svg("path", { d: path, class: "stroke", stroke: ink(player) })),
    match.board.filter(({ player }) => player !== null).map(signature),
  ];
  const attributes = { viewBox: box(match.board.map(({ cell }) => cell)), role: "group", "aria-label": t("theBoard") };
  const picture = svg("g", { class: "marks", "aria-hidden": true }, marks);
  return h("div", { class: "table plan" }, svg("svg", attributes, picture, spots));
}
