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

/** On white, at its own size or at half of it, where each pixel is the mean of four. */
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
  const [out, across, down] = [to.data, to.width | 0, to.height | 0];
  const [right, bottom, below] = [(width - 1) | 0, (height - 1) | 0, (width * 3) | 0];
  const [a, b, c, d, e, f] = Float64Array.from(matrix, (each) => each * 2048);
  const level = (x: number, y: number, channel: number) =>
    x < 0 || y < 0 || x > right || y > bottom ? outside : data[y * below + x * 3 + channel];
  for (let row = 0, at = 0; row < down; row++) {
    // In 2048ths of a pixel, from a start so far to the left and above that cutting off rounds them.
    let u = b * row + c + 2 ** 30 + 0.5;
    let v = e * row + f + 2 ** 30 + 0.5;
    for (let column = 0; column < across; column++, at += 3, u += a, v += d) {
      const x = (u >> 11) - 2 ** 19;
      const y = (v >> 11) - 2 ** 19;
      const s = u & 2047;
      const t = v & 2047;
      if (x >= 0 && y >= 0 && x < right && y < bottom) {
        const i = (Math.imul(y, below) + Math.imul(x, 3)) | 0;
        const j = (i + below) | 0;
        out[at] = mixed(data[i], data[i + 3], data[j], data[j + 3], s, t);
        out[at + 1] = mixed(data[i + 1], data[i + 4], data[j + 1], data[j + 4], s, t);
        out[at + 2] = mixed(data[i + 2], data[i + 5], data[j + 2], data[j + 5], s, t);
      } else
        for (let n = 0; n < 3; n++)
          out[at + n] = mixed(level(x, y, n), level(x + 1, y, n), level(x, y + 1, n), level(x + 1, y + 1, n), s, t);
    }
  }
}

/** Between four corners, `s` 2048ths of the way across and `t` down. */
function mixed(p: number, q: number, r: number, w: number, s: number, t: number) {
  const top = ((p << 11) + Math.imul(q - p, s)) | 0;
  return ((top << 11) + Math.imul((r << 11) + Math.imul(w - r, s) - top, t) + 2 ** 21) >> 22;
}
