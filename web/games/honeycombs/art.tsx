// Our own drawings of the six symbols and the four powers, each within 50 units of its middle.
import { hexagon, out, outline, SIDES, towards } from "../../board/geometry";
import { DARK, oval, Placed } from "../../board/marks";
import type { Cell } from "../../shared/types";

/** Shapes with their fills, back to front. One with no fill is a line. */
// biome-ignore format: a drawing on each line
const DRAWINGS: Record<string, [path: string, fill?: string][]> = {
  flower: [[[0, 1, 2, 3, 4].map((at) => oval(...out([0, 2], at * 1.2 - 1.5, 26), 19)).join(""), "#f783ac"], [oval(0, 2, 14), "#ffe066"]],
  jar: [["M-22-28c-22 14-22 72 4 72h36c26 0 26-58 4-72z", "#f76707"], ["M-27-43h54v16h-54zM-17-2h34v24h-34z", "#fff4e6"]],
  hive: [["M-42 40c-4-46 12-82 42-82s46 36 42 82z", "#82c91e"], ["M-30-20h60M-39 2h78"], ["M-11 40v-8a11 11 0 0 1 22 0v8z", DARK]],
  dipper: [["M-44 36l38-38 8 8-38 38z", "#fff4e6"], ["M-12-14l26-26c18-10 36 8 26 26l-26 26c-18 10-36-8-26-26z", "#339af0"], ["M-4-22l26 26M6-32l26 26"]],
  bear: [[oval(-27, -26, 15) + oval(27, -26, 15), "#a9713c"], [oval(0, 5, 39, 36), "#a9713c"], [oval(0, 19, 16, 13), "#ffe8cc"], [oval(-15, -5, 2) + oval(15, -5, 2) + oval(0, 15, 4, 2), DARK]],
  bee: [[oval(-14, -25, 13, 19) + oval(12, -25, 13, 19), "#fff"], [oval(0, 13, 41, 27), "#ffd43b"], [`M-20-10h8v48h-8zM3-13h8v52h-8z${oval(27, 8, 2)}`, DARK]],
  double: [["M-42-14c2-20 34-18 32 2-1 12-22 22-32 38h34M12-6l30 32m0-32l-30 32"]],
  steal: [["M-48-14c30-16 66-16 96 0-2 34-28 42-48 24-20 18-46 10-48-24z", DARK], [oval(-22, -2, 13, 10) + oval(22, -2, 13, 10), "#fff"]],
  extra: [[`${oval(0, 0, 42)}M-22 0h42M4-18l18 18-18 18`]],
};
export const SYMBOLS = ["flower", "jar", "hive", "dipper", "bear", "bee"];

/** A symbol or a power. The wild power is the bee. */
export function Sign({ name }: { name: string }) {
  const shapes = DRAWINGS[name] ?? DRAWINGS.bee;
  return shapes.map(([d, fill = "none"]) => <path d={d} fill={fill} stroke={DARK} stroke-width={shapes[1] ? 5 : 11} />);
}

export function CombTile({ cell, edges, power }: { cell: Cell; edges?: string[] | null; power?: string | null }) {
  const hex = hexagon(cell);
  const signs = [
    ...SIDES.map((side) => [edges?.[side], towards(hex, side, 0.64)] as const),
    [power, hex.center] as const,
  ];
  return (
    <g class="tile">
      <path d={outline(hex, 0.94)} transform="translate(0 4)" fill="#8f7a4e" stroke="#8f7a4e" stroke-width="5" />
      <path d={outline(hex, 0.94)} fill="#fffaec" stroke="#fffaec" stroke-width="4" />
      {signs.map(([name, at]) => name && <Placed at={at} size={14} children={<Sign name={name} />} />)}
    </g>
  );
}
