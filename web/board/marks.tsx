// What is drawn over tiles. Marks grow with their tile, and take no style sheet, so that they can be saved as a picture.
import type { Hex, Nodes, Point } from "../shared/types";
import { range } from "../shared/words";
import { between, distance, out, outline, radius } from "./geometry";

export const INK = {
  "stroke-linejoin": "round",
  "stroke-linecap": "round",
  "font-family": "system-ui, sans-serif",
  "font-weight": 800,
  "text-anchor": "middle",
} as const;
// These stay apart for eyes that cannot tell red from green.
export const [GOOD, BAD, UNSURE, DARK] = ["#0072b2", "#d9480f", "#ffd43b", "#2a2113"];

type At = { at: Point; size: number; colour?: string; kind?: string };

/** Its children are drawn round the origin, for a `size` of 50. */
export const Placed = ({ at, size, children }: At & { children: Nodes }) => (
  <g transform={`translate(${at}) scale(${size / 50})`}>{children}</g>
);

/** A line with a rim, which shows on anything. */
export const Line = ({ d, size, colour = GOOD, kind, rim = "#fff" }: Omit<At, "at"> & { d: string; rim?: string }) => (
  <g class={kind} fill="none">
    <path d={d} stroke={rim} stroke-width={size * 1.7} />
    <path d={d} stroke={colour} stroke-width={size} />
  </g>
);

export const Dot = ({ at: [cx, cy], size, colour = GOOD, kind }: At) => (
  <circle class={kind} cx={cx} cy={cy} r={size} fill={colour} stroke="#fff" stroke-width={size * 0.3} />
);

export const oval = (x: number, y: number, across: number, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;

export const Ring = ({ at, size, width = size / 5 }: At & { width?: number }) => (
  <Line kind="ring" d={oval(...at, size)} size={width} colour={UNSURE} rim={DARK} />
);

export function Star({ at, size, colour = GOOD, points = 5 }: At & { points?: number }) {
  const corners = range(2 * points).map((step) => out(at, (3 * step) / points - 1.5, size * (step % 2 ? 0.48 : 1)));
  return <polygon points={corners.join(" ")} fill={colour} stroke="#fff" stroke-width={size / 7} />;
}

export function Cross({ at: [x, y], size }: At) {
  const d = `M${x - size},${y - size}l${2 * size},${2 * size}m0,${-2 * size}l${-2 * size},${2 * size}`;
  return <Line d={d} size={size / 2} colour={BAD} />;
}

export const Label = ({ at: [x, y], size, children }: At & { children: Nodes }) => (
  <text x={x} y={y} dy=".35em" font-size={size} fill="#fff" stroke={DARK} stroke-width={size / 4} paint-order="stroke">
    {children}
  </text>
);

export const Rim = ({ hex, colour, kind }: { hex: Hex; colour?: string; kind?: string }) => (
  <Line d={outline(hex, 0.95)} size={radius(hex) * 0.09} colour={colour} kind={kind} />
);

/** A cell that breaks a rule, or that a piece has left. */
export function Dashed({ hex, colour = BAD }: { hex: Hex; colour?: string }) {
  const size = radius(hex);
  const dashes = { stroke: colour, "stroke-width": size * 0.08, "stroke-dasharray": `${size * 0.14} ${size * 0.19}` };
  return <path class="off" d={outline(hex, 0.88)} fill={colour} fill-opacity={0.16} {...dashes} />;
}

/** A move: where it ended, and for a piece that was on the board, from where. */
export function MoveMark({ from, to, colour }: { from?: Hex | null; to: Hex; colour?: string }) {
  if (!from) return <Rim kind="last" hex={to} colour={colour} />;
  const [size, [x, y]] = [radius(to), from.center];
  const heading = (Math.atan2(to.center[1] - y, to.center[0] - x) * 3) / Math.PI;
  const tip = between(to.center, from.center, (0.75 * size) / (distance(to.center, from.center) || 1));
  const d = `M${from.center}L${tip}M${out(tip, heading + 2.5, size / 3)}L${tip}L${out(tip, heading - 2.5, size / 3)}`;
  return (
    <>
      <Dashed hex={from} colour={colour ?? GOOD} />
      <Rim kind="last" hex={to} colour={colour} />
      <Line d={d} size={size * 0.07} colour={colour} />
    </>
  );
}
