// Zooming and panning a board: by pinch, drag, wheel or button.
import { useRef, useState } from "preact/hooks";
import type { Point } from "../shared/types";
import { between, distance, type Frame } from "./geometry";

const MOST_ZOOM = 20; // over the whole
const DRAG_PX = 8; // a finger moves less than this in a tap
const WHEEL_PX = 300; // of scrolling, for a factor of e

/** `home` is shown until the user moves it, which they can within `whole`. */
export function useZoom(home: Frame, whole: Frame) {
  const [[moved, setMoved], svg] = [useState<Frame | null>(null), useRef<SVGSVGElement>(null)];
  const touch = useRef({ fingers: new Map<number, Point>(), dragged: false }).current;
  const frame = moved ?? home;

  function within([x, y]: Point): Point {
    const point = new DOMPoint(x, y).matrixTransform(svg.current?.getScreenCTM()?.inverse());
    return [point.x, point.y];
  }

  /** Enlarges it by `factor`, and brings the board's point `from` to where `to` is now. */
  function move(factor: number, from: Point, to = from) {
    const filled = Math.min(frame[2] / whole[2], frame[3] / whole[3]);
    const scale = Math.min(Math.max(1 / factor, 1 / MOST_ZOOM / filled), Math.max(1 / filled, 1));
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const [size, start] = [frame[axis + 2] * scale, from[axis] - (to[axis] - frame[axis]) * scale];
      return [Math.min(Math.max(start + size / 2, whole[axis]), whole[axis] + whole[axis + 2]) - size / 2, size];
    });
    setMoved([left, top, width, height]);
  }

  function grip() {
    const [a, b = a] = touch.fingers.values();
    return { middle: within(between(a, b, 0.5)), spread: distance(a, b) || 1 };
  }

  const lift = (event: PointerEvent) => touch.fingers.delete(event.pointerId);
  const gestures = {
    ref: svg,
    onPointerUp: lift,
    onPointerCancel: lift,
    onPointerDown(event: PointerEvent) {
      if (event.isPrimary) touch.fingers.clear();
      touch.dragged = touch.fingers.size > 0;
      touch.fingers.set(event.pointerId, [event.clientX, event.clientY]);
    },
    onPointerMove(event: PointerEvent) {
      const last = touch.fingers.get(event.pointerId);
      if (!last || !event.buttons) return;
      const [across, down] = [event.clientX - last[0], event.clientY - last[1]].map(Math.abs);
      const scrolls = event.pointerType === "touch" && !moved && down > across;
      if (!touch.dragged && (scrolls || Math.hypot(across, down) < DRAG_PX)) return;
      touch.dragged = true;
      svg.current?.setPointerCapture(event.pointerId);
      const from = grip();
      touch.fingers.set(event.pointerId, [event.clientX, event.clientY]);
      move(grip().spread / from.spread, from.middle, grip().middle);
    },
    onClickCapture: (event: MouseEvent) => touch.dragged && event.detail && event.stopPropagation(),
    // Until it is moved, a plain wheel still scrolls the page. A trackpad's pinch comes with Ctrl.
    onWheel(event: WheelEvent) {
      if (!moved && !event.ctrlKey) return;
      event.preventDefault();
      move(Math.exp(-event.deltaY / WHEEL_PX), within([event.clientX, event.clientY]));
    },
  };
  const step = (factor: number) => move(factor, [frame[0] + frame[2] / 2, frame[1] + frame[3] / 2]);
  return { frame, moved, gestures, within, step, fit: () => setMoved(moved ? null : whole) };
}
