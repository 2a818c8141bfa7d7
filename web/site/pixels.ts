// The browser's stand-ins for Pillow and OpenCV. A picture is 8-bit RGB, row after row.
export type Picture = { data: Uint8Array; width: number; height: number };

const STRIP = 2 ** 18; // pixels that a canvas holds at a time

/** Each pixel becomes the mean of a square of `side` pixels of `data`, which has `step` bytes to a pixel. */
function average(from: Picture, step: number, to: Picture, side: number) {
  const [{ data, width, height }, out] = [from, to.data];
  for (let y = 0, at = 0; y < to.height; y++) {
    const rows = Math.min(side, height - y * side);
    for (let x = 0; x < to.width; x++) {
      const columns = Math.min(side, width - x * side);
      let r = 0;
      let g = 0;
      let b = 0;
      for (let row = 0; row < rows; row++) {
        for (let i = ((y * side + row) * width + x * side) * step, end = i + columns * step; i < end; i += step) {
          r += data[i];
          g += data[i + 1];
          b += data[i + 2];
        }
      }
      const share = 1 / (rows * columns);
      out[at++] = r * share + 0.5;
      out[at++] = g * share + 0.5;
      out[at++] = b * share + 0.5;
    }
  }
}

export const halve = (from: Picture, to: Picture) => average(from, 3, to, 2);

const penOf = (width: number, height: number) =>
  new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

/** On white, and `shrink` times smaller. Browsers differ in how well they shrink, so that is not left to them. */
export function draw(bitmap: ImageBitmap, to: Picture, shrink: number) {
  const [{ width }, rows] = [bitmap, Math.ceil(STRIP / bitmap.width / shrink)];
  const pen = Object.assign(penOf(width, rows * shrink), { fillStyle: "#fff" });
  for (let top = 0; top < to.height; top += rows) {
    const height = Math.min(rows * shrink, bitmap.height - top * shrink);
    pen.fillRect(0, 0, width, height);
    pen.drawImage(bitmap, 0, top * shrink, width, height, 0, 0, width, height);
    const data = new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer);
    const part = { data: to.data.subarray(top * to.width * 3), width: to.width, height: Math.ceil(height / shrink) };
    average({ data, width, height }, 4, part, shrink);
  }
  pen.canvas.width = 0; // or its memory stays until it is collected
}

/** As a JPEG of that quality, out of 100, or with none as a PNG. */
export async function encode({ data, width, height }: Picture, quality?: number) {
  const [pen, image] = [penOf(width, height), new ImageData(width, height)];
  const rgba = new Uint32Array(image.data.buffer);
  for (let at = 0, i = 0; at < rgba.length; at++, i += 3)
    rgba[at] = data[i] | (data[i + 1] << 8) | (data[i + 2] << 16) | 0xff000000;
  pen.putImageData(image, 0, 0);
  const file = await pen.canvas.convertToBlob(quality ? { type: "image/jpeg", quality: quality / 100 } : {});
  pen.canvas.width = 0;
  return new Uint8Array(await file.arrayBuffer());
}

/** For each of `to` pixels along a line, the first of the `from` that it covers, and its shares of those. */
function spans(from: number, to: number) {
  return Array.from({ length: to }, (_, at) => {
    const [start, end] = [(at * from) / to, ((at + 1) * from) / to];
    const first = Math.floor(start);
    const covered = (_: unknown, n: number) =>
      (Math.min(first + n + 1, end) - Math.max(first + n, start)) / (end - start);
    return { first, shares: Float32Array.from({ length: Math.ceil(end) - first }, covered) };
  });
}

/** By area, as OpenCV's `INTER_AREA`. */
export function resize(from: Picture, to: Picture) {
  const [columns, line, { data }, out] = [spans(from.width, to.width), new Float32Array(from.width * 3), from, to.data];
  let at = 0;
  for (const { first, shares } of spans(from.height, to.height)) {
    line.fill(0);
    for (let row = 0; row < shares.length; row++)
      for (let i = 0, start = (first + row) * line.length; i < line.length; i++)
        line[i] += data[start + i] * shares[row];
    for (const column of columns) {
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0.5;
        for (let n = 0; n < column.shares.length; n++) sum += line[(column.first + n) * 3 + channel] * column.shares[n];
        out[at++] = sum;
      }
    }
  }
}

/** Fills `to` bilinearly. The 2x3 `matrix` takes its pixels to those of `from`, beyond which lies that grey. */
export function warp({ data, width, height }: Picture, to: Picture, matrix: number[], outside: number) {
  const [[a, b, c, d, e, f], out, below] = [matrix, to.data, width * 3];
  const value = (x: number, y: number, channel: number) =>
    x < 0 || y < 0 || x >= width || y >= height ? outside : data[(y * width + x) * 3 + channel];
  for (let row = 0, at = 0; row < to.height; row++) {
    for (let column = 0; column < to.width; column++) {
      const u = a * column + b * row + c;
      const v = d * column + e * row + f;
      const x = Math.floor(u);
      const y = Math.floor(v);
      const isInside = x >= 0 && y >= 0 && x < width - 1 && y < height - 1;
      for (let channel = 0, i = (y * width + x) * 3; channel < 3; channel++, i++) {
        const p = isInside ? data[i] : value(x, y, channel);
        const q = isInside ? data[i + 3] : value(x + 1, y, channel);
        const r = isInside ? data[i + below] : value(x, y + 1, channel);
        const s = isInside ? data[i + below + 3] : value(x + 1, y + 1, channel);
        const upper = p + (q - p) * (u - x);
        out[at++] = upper + (r + (s - r) * (u - x) - upper) * (v - y) + 0.5;
      }
    }
  }
}
