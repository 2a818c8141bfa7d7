// The one board of every game and screen: a drawing or a photo, marks over it, and places to tap.
import { Maximize, Minus, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { useAction } from "../shared/actions";
import { Button } from "../shared/controls";
import type { Hex, Nodes, Point, Reading } from "../shared/types";
import { joined, t } from "../shared/words";
import { Backdrop } from "./Backdrop";
import { allTiles, type Frame, frameOf, outline, PITCH, radius } from "./geometry";
import { INK } from "./marks";
import { useZoom } from "./zoom";

const STEP = 1.6;
const ARROWS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export type Spot = { hex: Hex; label: string; pick: () => unknown; kind?: string };
/** A mark as it would be drawn on a tile of radius 50 at the origin, and what it means. */
export type Legend = [mark: Nodes, meaning: string][];

/** One tab stop for all of them: the arrow keys move among them. */
function Spots({ spots }: { spots: Spot[] }) {
  const [[focused, setFocused], [act]] = [useState(0), useAction()];
  return spots.map(({ hex, label, pick, kind }, at) => {
    const onClick = (event: Event) => {
      event.stopPropagation();
      act(pick);
    };
    const onKeyDown = (event: KeyboardEvent) => {
      const [step, all] = [ARROWS[event.key], (event.target as Element).parentElement?.children];
      if (!step && event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      if (step) (all?.[(at + step + spots.length) % spots.length] as SVGElement | undefined)?.focus();
      else onClick(event);
    };
    const tabindex = at === Math.min(focused, spots.length - 1) ? 0 : -1;
    const button = { role: "button" as const, tabindex, "aria-label": label, onClick, onKeyDown };
    // biome-ignore lint/a11y/noStaticElementInteractions: `button` gives it that role
    return <path key={at} class={`spot ${kind ?? ""}`} d={outline(hex)} onFocus={() => setFocused(at)} {...button} />;
  });
}

export type BoardProps = {
  label: string;
  /** What it must show, and so much round that. */
  hexes: Hex[];
  margin?: number;
  photo?: Reading;
  spots?: Spot[];
  onTap?: (at: Point) => unknown;
  legend?: Legend;
  /** A small one that is only looked at, with no zoom. */
  still?: boolean;
  children: Nodes;
};

/** The part of a photo that holds the tiles, so that they are large enough to tap on a phone. */
export function photoFrame({ size }: Reading, hexes: Hex[], margin: number): Frame {
  const [x, y, width, height] = frameOf(hexes, margin * radius(hexes[0]));
  const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
  return [left, top, Math.min(x + width, size[0]) - left, Math.min(y + height, size[1]) - top];
}

export function Board({ label, hexes, margin = 0.4, photo, spots, onTap, legend, still, children }: BoardProps) {
  const home = photo ? photoFrame(photo, hexes, margin) : frameOf(hexes, (margin * PITCH) / 2, 3.6 * PITCH);
  const [zoom, [act]] = [useZoom(home, photo ? [0, 0, ...photo.size] : home), useAction()];
  const onClick = (event: MouseEvent) => onTap && act(() => onTap(zoom.within([event.clientX, event.clientY])));
  const look = { class: zoom.moved ? "moved" : undefined, style: { aspectRatio: `${home[2]} / ${home[3]}` } };
  const touch = still ? {} : { ...zoom.gestures, onClick };
  return (
    <div class={joined(["board", photo && "photo", still && "still"], " ")}>
      {photo && <Backdrop key={photo.id} photo={photo} frame={zoom.frame} />}
      <svg viewBox={zoom.frame.join(" ")} role={spots ? "group" : "img"} aria-label={label} {...look} {...touch}>
        <g class="marks" {...INK}>
          {children}
        </g>
        <g>{spots && <Spots spots={spots} />}</g>
      </svg>
      {!still && (
        <div class="under">
          <ul class="legend">
            {legend?.map(([mark, meaning]) => (
              <li key={meaning}>
                <Glyph reach={24}>{mark}</Glyph>
                {meaning}
              </li>
            ))}
          </ul>
          <Button kind="quiet" icon={Minus} label={t("zoomOut")} onTap={() => zoom.step(1 / STEP)} />
          <Button kind="quiet" icon={Plus} label={t("zoomIn")} onTap={() => zoom.step(STEP)} />
          <Button kind="quiet" icon={Maximize} label={t("zoomFit")} onTap={zoom.fit} />
        </div>
      )}
    </div>
  );
}

type GlyphProps = { at?: Point; reach?: number; frame?: Frame; kind?: string; children: Nodes };

/** A piece of a drawing, as an icon. */
export const Glyph = ({ at: [x, y] = [0, 0], reach = 60, frame, kind = "glyph", children }: GlyphProps) => (
  <svg class={kind} viewBox={(frame ?? [x - reach, y - reach, 2 * reach, 2 * reach]).join(" ")} aria-hidden="true">
    <g {...INK}>{children}</g>
  </svg>
);

type CropProps = { photo: Reading; at: Point; reach: number };

/** A square of a photo, `reach` tile radii each way. */
export function Crop({ photo, at: [x, y], reach }: CropProps) {
  const half = reach * radius(allTiles(photo)[0]);
  return <span class="crop" children={<Backdrop photo={photo} frame={[x - half, y - half, 2 * half, 2 * half]} />} />;
}
