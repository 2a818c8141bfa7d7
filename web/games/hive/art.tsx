// Our own drawings of the eight insects, each within 50 units of its middle, and the pieces that bear them.
import { Glyph } from "../../board/Board";
import { hexagon, out, outline, plus } from "../../board/geometry";
import { Label, oval, Placed } from "../../board/marks";
import type { Cell } from "../../shared/types";
import { range, t } from "../../shared/words";

/** `inks` are for a white piece and a black one. `limbs` and `wings` are mirrored, and `cuts` have the piece's colour. */
type Drawing = { inks: string[]; body: string; limbs: string; wings?: string; cuts?: string };

const SPOTS = [-1, 1].map((way) => oval(way * 12, -3, 1.5) + oval(way * 16, 11, 1.5) + oval(way * 10, 23, 1.5));
// biome-ignore format: a drawing on each two lines
const DRAWINGS: Record<string, Drawing> = {
  Q: { inks: ["#b57b00", "#ffc93c"], body: `${oval(0, -26, 8, 7)}${oval(0, -10, 10)}M0 0c14 0 16 16 11 26L0 43-11 26c-5-10-3-26 11-26z`,
    limbs: "M3-32q3-8 10-9M9-14C24-28 44-20 41-8S18 0 9-9M11-3q18 6 17 17", cuts: "M-14 10h28M-14 19h28M-10 28h20" },
  S: { inks: ["#8a3b1c", "#e58f65"], body: oval(0, -9, 8, 9) + oval(0, 15, 13, 16),
    limbs: "M6-14l11-10 1-17M8-10l19-7 9-13M8-6l20 3 11 14M7-2l16 13 2 25", cuts: "M0 7v16M-5 13h10" },
  B: { inks: ["#7b3fb8", "#c49bf5"], body: oval(0, 18, 17, 22) + oval(0, -10, 13, 8) + oval(0, -21, 9, 5),
    limbs: "M6-24q13-8 2-19M12-33l-6-1M12-11l11-5 3-10M16 6l13 1 6 10M15 22l11 7 1 11", cuts: "M0-2v42M-16-2h32" },
  G: { inks: ["#237a35", "#69db7c"], body: oval(0, 9, 7.5, 32) + oval(0, -26, 6, 7), wings: "M5 11Q14-6 28-15l3 4Q24 8 8 22z",
    limbs: "M2-32q4-9 14-11M6-16l9-4 2-8M6-7l9 2M29-11l-3 41 8 5", cuts: "M0-8v46M-6-17h12" },
  A: { inks: ["#1668b8", "#66b8ff"], body: oval(0, -24, 9, 8) + oval(0, -5, 6, 11) + oval(0, 23, 12, 17),
    limbs: "M4-30l5-9 10-2M5-10l13-6 6-11M6-5l17 1 10 9M5 1l15 12 5 21" },
  M: { inks: ["#5c636b", "#c5cbd3"], body: oval(0, -17, 5) + oval(0, -6, 6, 7) + oval(0, 19, 4.5, 20),
    limbs: "M0-20v-24M4-10l12-11 3-16M4 1l12 20 2 19", wings: "M4-8C18-12 42-2 40 8S12 5 4-3z" },
  L: { inks: ["#c92a2a", "#ff7b7b"], body: oval(0, 8, 26, 28) + oval(0, -24, 12, 9),
    limbs: "M5-31l6-8M22-6l10-7M26 9h10M21 24l9 8", cuts: `M0-18v55M-13-18h26${SPOTS.join("").repeat(2)}` },
  P: { inks: ["#0b7f8c", "#4fd8e6"], body: oval(0, 3, 21, 34), limbs: "M6-29l7-9 9 1M19-12l9-4M21-1h9M21 10l9 2M18 21l8 5M5 36l3 6",
    cuts: "M-17-17q17-7 34 0M-22-6q22-7 44 0M-22 5q22-7 44 0M-21 16q21-7 42 0M-16 26q16-6 32 0" },
};
export const INSECTS = Object.keys(DRAWINGS);

/** `piece` is such as "wA". One that was never seen is "??". */
export const pieceName = (piece?: string | null) =>
  t(DRAWINGS[piece?.[1] ?? ""] ? `piece.${piece?.slice(0, 2)}` : "unknown");

/** A piece round the origin. */
export function Face({ piece }: { piece?: string | null }) {
  const [black, drawing, d] = [piece?.[0] === "b", DRAWINGS[piece?.[1] ?? ""], outline(hexagon([0, 0]), 0.93)];
  const [ground, side] = !drawing ? ["#a39a88", "#6b6354"] : black ? ["#26231f", "#7a7160"] : ["#fffaec", "#8f7a4e"];
  const ink = drawing?.inks[Number(black)];
  const half = () => [<path d={drawing?.limbs} fill="none" stroke={ink} />, <path d={drawing?.wings} />];
  return (
    <g stroke-width="3.6" fill={ink}>
      <path d={d} transform="translate(0 3)" fill={side} stroke={side} stroke-width="7" />
      <path d={d} fill={ground} stroke={ground} stroke-width="3" />
      <g transform="scale(.92)">
        {half()}
        <g transform="scale(-1 1)">{half()}</g>
        <path d={drawing?.body} />
        <path d={drawing?.cuts} fill="none" stroke={ground} stroke-width="3.2" />
      </g>
    </g>
  );
}

export const PieceIcon = ({ piece }: { piece: string }) => <Glyph children={<Face piece={piece} />} />;

/** The top of a stack is smaller than those below, and says how high it is. */
export function Piece({ cell, piece, height = 1 }: { cell: Cell; piece?: string | null; height?: number }) {
  const { center } = hexagon(cell);
  const face = (at: number) => <Face piece={at === height - 1 ? piece : null} />;
  return (
    <g class="piece">
      {range(height).map((at) => (
        <Placed at={plus(center, [0, -5 * at])} size={50 - 4 * at} children={face(at)} />
      ))}
      {height > 1 && <Label at={out(center, -0.7, 44)} size={28} children={height} />}
    </g>
  );
}
