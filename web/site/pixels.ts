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

/** On white. */
export function draw(bitmap: ImageBitmap, { data, width, height }: Picture) {
  const [rows, out] = [Math.min(Math.ceil(STRIP / width), height), pixelsOf(data)];
  const pen = Object.assign(penOf(width, rows), { fillStyle: "#fff" });
  for (let top = 0; top < height; top += rows) {
    pen.fillRect(0, 0, width, rows);
    pen.drawImage(bitmap, 0, -top);
    const rgba = pen.getImageData(0, 0, width, Math.min(rows, height - top)).data;
    const [pixels, start, last] = [new Int32Array(rgba.buffer), top * width * 3, rgba.length / 4 - 1];
    for (let at = 0; at < last; at++) out.setInt32(start + at * 3, pixels[at], true); // the next overwrites its alpha
    data.set(rgba.subarray(-4, -1), start + last * 3);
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
  const [[a, b, c, d, e, f], pixels, out, below] = [Float64Array.from(matrix), pixelsOf(data), to.data, width * 3];
  const pixel = (x: number, y: number) =>
    x < 0 || y < 0 || x >= width || y >= height ? outside * 0x10101 : pixels.getInt32(y * below + x * 3, true);
  for (let row = 0, at = 0; row < to.height; row++) {
    for (let column = 0; column < to.width; column++, at += 3) {
      // In 2048ths of a pixel, from a start so far to the left and above that cutting off rounds them.
      const u = ((a * column + b * row + c) * 2048 + 2 ** 30 + 0.5) | 0;
      const v = ((d * column + e * row + f) * 2048 + 2 ** 30 + 0.5) | 0;
      const x = (u >> 11) - 2 ** 19;
      const y = (v >> 11) - 2 ** 19;
      const i = y * below + x * 3;
      const isInside = x >= 0 && y >= 0 && x < width - 1 && y < height - 1;
      const p = isInside ? pixels.getInt32(i, true) : pixel(x, y);
      const q = isInside ? pixels.getInt32(i + 3, true) : pixel(x + 1, y);
      const r = isInside ? pixels.getInt32(i + below, true) : pixel(x, y + 1);
      const s = isInside ? pixels.getInt32(i + below + 3, true) : pixel(x + 1, y + 1);
      const ofS = (u & 2047) * (v & 2047);
      const ofQ = ((u & 2047) << 11) - ofS;
      const ofR = ((v & 2047) << 11) - ofS;
      const ofP = 2 ** 22 - ofQ - ofR - ofS;
      out[at] = mixed(p, q, r, s, ofP, ofQ, ofR, ofS);
      out[at + 1] = mixed(p >> 8, q >> 8, r >> 8, s >> 8, ofP, ofQ, ofR, ofS);
      out[at + 2] = mixed(p >> 16, q >> 16, r >> 16, s >> 16, ofP, ofQ, ofR, ofS);
    }
  }
}

const mixed = (p: number, q: number, r: number, s: number, ofP: number, ofQ: number, ofR: number, ofS: number) =>
  ((p & 255) * ofP + (q & 255) * ofQ + (r & 255) * ofR + (s & 255) * ofS + 2 ** 21) >> 22;
