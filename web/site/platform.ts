// The module `hivesight_host`, which hivesight_platform/browser.py calls. Arrays come as addresses in Python's memory.
import type { Loose } from "../shared/types";
import { models } from "./models";
import { draw, encode, halve, resize, warp } from "./pixels";

type Place = [address: number, width: number, height: number];

export function platform(python: Loose, ort: Loose) {
  const bytes = (address: number, length: number): Uint8Array<ArrayBuffer> =>
    python._module.HEAPU8.subarray(address, address + length);
  const picture = (place: number[], at = 0) => {
    const [address, width, height] = place.slice(at);
    return { data: bytes(address, width * height * 3), width, height };
  };
  const [open, bitmaps] = [models(ort), [] as (ImageBitmap | null)[]];
  return {
    openModel(address: number, length: number) {
      const { outputs, run } = open(bytes(address, length));
      const size = (shape: number[]) => shape.reduce((product, each) => product * each);
      return { outputs, run: (pixels: number, ...shape: number[]) => run(bytes(pixels, size(shape)), shape) };
    },
    async decode(address: number, length: number, colorSpaceConversion: ColorSpaceConversion) {
      const file = new Blob([bytes(address, length)]);
      const bitmap = await createImageBitmap(file, { colorSpaceConversion }).catch(() => null);
      bitmaps.push(bitmap);
      return bitmap;
    },
    /** It takes a moment, so it waits until the answer has gone. */
    closeBitmaps: () => void bitmaps.splice(0).map((bitmap) => setTimeout(() => bitmap?.close())),
    draw: (bitmap: ImageBitmap, ...to: Place) => draw(bitmap, picture(to)),
    encode: (quality: number | undefined, ...from: Place) => encode(picture(from), quality),
    halve: (...both: number[]) => halve(picture(both), picture(both, 3)),
    resize: (...both: number[]) => resize(picture(both), picture(both, 3)),
    /** A job is nine numbers: a picture's place, and a matrix. The views lie one after another. */
    warp(outside: number, jobs: number, count: number, ...[views, width, height]: Place) {
      for (let at = 0; at < count; at++) {
        const job = [...new Float64Array(python._module.HEAPU8.buffer, jobs + at * 72, 9)];
        warp(picture(job), picture([views + at * width * height * 3, width, height]), job.slice(3), outside);
      }
    },
  };
}
