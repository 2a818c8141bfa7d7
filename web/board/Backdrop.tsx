// The part of a photo that lies behind a drawing. It is a canvas, since a browser keeps each picture that it has shown
// decoded, at 20 MB a photo, until memory runs short.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAnswer } from "../shared/loading";
import { fileOf } from "../shared/server";
import type { Point, Reading } from "../shared/types";
import type { Frame } from "./geometry";

const decoded = new Map<unknown, { bitmap?: Promise<ImageBitmap>; users: number }>();

/** All who show the same thing share its pixels, and the last to go frees them. */
function useBitmap(name: unknown, file: () => Promise<Blob> | Blob | null, options: ImageBitmapOptions = {}) {
  const entry = decoded.get(name) ?? { users: 0 };
  decoded.set(name, entry);
  useEffect(() => {
    entry.users++;
    return () => void (--entry.users || [decoded.delete(name), entry.bitmap?.then((each) => each.close(), String)]);
  }, [entry]);
  async function load() {
    const content = !entry.bitmap && file();
    if (content) entry.bitmap = Promise.resolve(content).then((each) => createImageBitmap(each, options));
    return entry.bitmap?.catch((error) => {
      entry.bitmap = undefined;
      throw error;
    });
  }
  return useAnswer(load, entry).value;
}

type Props = { bitmap?: ImageBitmap; size?: Point; frame?: Frame; name?: string };

/** `frame` is fitted as an SVG's `viewBox` is, in the units of `size`. With none, the picture fills it. */
function Painting({ bitmap, size, frame, name }: Props) {
  const [canvas, [box, setBox]] = [useRef<HTMLCanvasElement>(null), useState<Point>([0, 0])];
  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const watcher = new ResizeObserver(() => setBox([element.clientWidth, element.clientHeight]));
    watcher.observe(element);
    return () => [watcher.disconnect(), Object.assign(element, { width: 0 })];
  }, []);
  useLayoutEffect(() => {
    const [width, height] = box.map((each) => Math.round(each * devicePixelRatio));
    const pen = Object.assign(canvas.current as HTMLCanvasElement, { width, height }).getContext("2d");
    if (!pen || !bitmap?.width) return;
    const whole: Point = size ?? [bitmap.width, bitmap.height];
    const [x, y, across, down] = frame ?? [0, 0, ...whole];
    const scale = (frame ? Math.min : Math.max)(width / across, height / down);
    pen.setTransform(scale, 0, 0, scale, width / 2 - (x + across / 2) * scale, height / 2 - (y + down / 2) * scale);
    Object.assign(pen, { imageSmoothingQuality: "medium" }).drawImage(bitmap, 0, 0, ...whole);
  }, [bitmap, box, `${frame}`]);
  return <canvas ref={canvas} class="backdrop" data-shows={bitmap && name} />;
}

export function Backdrop({ photo: { id, has_photo, size }, frame }: { photo: Reading; frame: Frame }) {
  const bitmap = useBitmap(id, () => (has_photo ? fileOf(`readings/${id}/photo`) : null));
  return <Painting {...{ bitmap, size, frame }} name={id} />;
}

export function Thumbnail({ file }: { file: Blob }) {
  const bitmap = useBitmap(file, () => file, { resizeWidth: 320, resizeQuality: "medium" });
  return bitmap ? <span class="crop" children={<Painting bitmap={bitmap} />} /> : null;
}
