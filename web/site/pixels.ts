// The browser's stand-ins for Pillow and OpenCV. A picture is 8-bit RGB, row after row.
export type Picture = { data: Uint8Array; width: number; height: number };

const STRIP = 2 ** 17; // pixels that a canvas holds at a time
const RED_BLUE = 0xff00ff; // these two can be added up at once
const GREEN = 0xff00;

/** For reading a pixel as one number. The byte after the last is read too, and in Python's memory there is one. */
const pixelsOf = ({ buffer, byteOffset }: Uint8Array) => new DataView(buffer, byteOffset);

/** Each pixel becomes the mean of four. */
export function halve(from: Picture, to: Picture) {
  const [pixels, out, line, last] = [pixelsOf(from.data), to.data, from.width * 3, from.width - 1];
  for (let y = 0, at = 0; y < to.height; y++) {
    const below = 2 * y + 1 < from.height ? line : 0;
    for (let x = 0; x < to.width; x++) {
      const left = 2 * y * line + 6 * x;
      const right = 2 * x < last ? left + 3 : left;
      const p = pixels.getInt32(left, true);
      const q = pixels.getInt32(right, true);
      const r = pixels.getInt32(left + below, true);
      const s = pixels.getInt32(right + below, true);
      const outer = (p & RED_BLUE) + (q & RED_BLUE) + (r & RED_BLUE) + (s & RED_BLUE) + 0x20002;
      out[at++] = outer >> 2;
      out[at++] = ((p & GREEN) + (q & GREEN) + (r & GREEN) + (s & GREEN) + 0x200) >> 10;
      out[at++] = outer >> 18;
    }
  }
}

const penOf = (width: number, height: number) =>
  new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;

/** On white, at any size from its own to half of it, where each pixel is the mean of four. */
export function draw(bitmap: ImageBitmap, { data, width, height }: Picture) {
  const [rows, out] = [Math.min(Math.ceil(STRIP / width), height), pixelsOf(data)];
  const pen = Object.assign(penOf(width, rows), { fillStyle: "#fff" });
  for (let top = 0; top < height; top += rows) {
    pen.fillRect(0, 0, width, rows);
    pen.drawImage(bitmap, 0, -top, width, height);
    const rgba = pen.getImageData(0, 0, width, Math.min(rows, height - top)).data;
    const [pixels, start, last] = [new Int32Array(rgba.buffer), top * width * 3, rgba.length / 4 - 1];
    for (let at = 0; at < last; at++) out.setInt32(start + at * 3, pixels[at], true); // the next overwrites its alpha
    data.set(rgba.subarray(-4, -1), start + last * 3);
  }
  pen.canvas.width = 0; // or its memory stays until it is collected
}

/** As a JPEG of that quality, out of 100, or with none as a PNG. */
export async function encode({ data, width, height }: Picture, quality?: number) {
  const [pen, strip] = [penOf(width, height), new ImageData(width, Math.ceil(STRIP / width))];
  const rgba = new Uint32Array(strip.data.buffer);
  for (let top = 0, i = 0; top < height; top += strip.height) {
    for (let at = 0; at < rgba.length && i < data.length; at++, i += 3)
      rgba[at] = data[i] | (data[i + 1] << 8) | (data[i + 2] << 16) | 0xff000000;
    pen.putImageData(strip, 0, top);
  }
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

/** 256 times what lies `share` 256ths of the way from one to the other. */
const between = (one: number, other: number, share: number) => ((one << 8) + Math.imul(other - one, share)) | 0;

/** Fills `to` bilinearly. The 2x3 `matrix` takes its pixels to those of `from`, beyond which lies that grey. */
export function warp(from: Picture, to: Picture, matrix: number[], outside: number) {
  const [pixels, out, across, down] = [pixelsOf(from.data), to.data, to.width | 0, to.height | 0];
  const [right, bottom, below] = [(from.width - 1) | 0, (from.height - 1) | 0, (from.width * 3) | 0];
  const [a, b, c, d, e, f] = Float64Array.from(matrix, (each) => each * 256);
  const anywhere = (x: number, y: number) =>
    x < 0 || y < 0 || x > right || y > bottom ? outside * 0x10101 : pixels.getInt32(y * below + x * 3, true);
  for (let row = 0, at = 0; row < down; row++) {
    // In 256ths of a pixel, from a start so far to the left and above that cutting off rounds them.
    let u = b * row + c + 2 ** 30 + 0.5;
    let v = e * row + f + 2 ** 30 + 0.5;
    for (let column = 0; column < across; column++, at += 3, u += a, v += d) {
      const x = (u >> 8) - 2 ** 22;
      const y = (v >> 8) - 2 ** 22;
      const s = u & 255;
      const t = v & 255;
      const i = (Math.imul(y, below) + Math.imul(x, 3)) | 0;
      const isInside = x >= 0 && y >= 0 && x < right && y < bottom;
      const p = isInside ? pixels.getInt32(i, true) : anywhere(x, y);
      const q = isInside ? pixels.getInt32((i + 3) | 0, true) : anywhere(x + 1, y);
      const r = isInside ? pixels.getInt32((i + below) | 0, true) : anywhere(x, y + 1);
      const w = isInside ? pixels.getInt32((i + below + 3) | 0, true) : anywhere(x + 1, y + 1);
      const top = between(p & RED_BLUE, q & RED_BLUE, s);
      const low = between(r & RED_BLUE, w & RED_BLUE, s);
      out[at] = (between(top & 0xffff, low & 0xffff, t) + 2 ** 15) >> 16;
      out[at + 1] = (between(between(p & GREEN, q & GREEN, s), between(r & GREEN, w & GREEN, s), t) + 2 ** 23) >> 24;
      out[at + 2] = (between(top >>> 16, low >>> 16, t) + 2 ** 15) >> 16;
    }
  }
}
