// Photos on their way to the server, oldest first. A phone keeps no copy of what its camera took for a web page, so the
// browser keeps each over a reload, until it has been seen or cancelled.
import { signal } from "@preact/signals";
import { setInUse } from "../more/Sets";
import { networked, query } from "../shared/addresses";
import { failed, isPassing } from "../shared/failure";
import { may, memory } from "../shared/memory";
import { go, route, sheets } from "../shared/navigation";
import { ask, newKey, pause } from "../shared/server";
import type { Loose } from "../shared/types";
import { type Kept, stored } from "./unsent";

const LONG_SIDE = 2560; // leaves a full comb's symbols sharp, at a fraction of the upload
const SMALL_BYTES = 2e6; // not worth encoding again
const LARGE_BYTES = 8e6; // more than a photo of 12 or 24 megapixels has
const RETRY_MS = 5000;

/** `slot` is its key in the browser's store, and `from` the screen on which it was taken. */
export type Upload = Kept & { slot: IDBValidKey; from: string; stop: AbortController; share?: number; error?: unknown };

export const uploads = signal<Upload[]>([]);
export const isHopeless = ({ error }: Upload) =>
  failed(error, "no-board", "wrong-game", "not-an-image", "too-large", "needs-computer");
const isDue = ({ reading, error }: Upload) => !reading && (!error || isPassing(error));

function update(upload: Upload, changes: Partial<Upload>) {
  Object.assign(upload, changes);
  uploads.value = [...uploads.peek()];
}

function keep({ slot, from, stop, share, error, ...kept }: Upload) {
  if (!stop.signal.aborted) return stored((store) => store.put(kept, slot));
}

export function drop(upload: Upload) {
  upload.stop.abort();
  uploads.value = uploads.peek().filter((each) => each !== upload);
  stored((store) => store.delete(upload.slot));
}

export function open(upload: Upload) {
  drop(upload);
  return go(
    upload.match ? `#match/${upload.match}/${upload.reading}?new&${upload.wish}` : `#reading/${upload.reading}`,
  );
}

export async function shrunk(file: Blob) {
  if (!networked && file.size < LARGE_BYTES) return file; // the reader decodes it sooner than the page shrinks it
  const bitmap = await createImageBitmap(file).catch(() => null);
  // What the browser cannot decode, HEIC for one, goes as it is.
  if (!bitmap || (Math.max(bitmap.width, bitmap.height) <= LONG_SIDE && file.size < SMALL_BYTES)) {
    bitmap?.close();
    return file;
  }
  const scale = Math.min(LONG_SIDE / Math.max(bitmap.width, bitmap.height), 1);
  const [width, height] = [Math.round(bitmap.width * scale), Math.round(bitmap.height * scale)];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  Object.assign(pen, { fillStyle: "#fff", imageSmoothingQuality: "high" }).fillRect(0, 0, width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  const small = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
  canvas.width = 0; // or its memory stays until it is collected
  return small ?? file;
}

async function send(upload: Upload) {
  const [{ stop, key, match }, cut] = [upload, new AbortController()];
  // One that has arrived whole is read whatever we do, so its answer is awaited, and the reading deleted.
  stop.signal.addEventListener("abort", () => upload.share === 1 || cut.abort());
  try {
    // A repeat must be the same request, even if another set is in use by then.
    if (upload.set === undefined) {
      update(upload, { image: await shrunk(upload.image) });
      update(upload, { set: (await setInUse(cut.signal))?.name ?? "" });
      await keep(upload);
    }
    const sending = { signal: cut.signal, key, onProgress: (share: number) => update(upload, { share }) };
    const { id } = await ask(
      "POST",
      `readings?${upload.query}&${query({ set: upload.set, match })}`,
      upload.image,
      sending,
    );
    if (stop.signal.aborted) return may.browse && ask("DELETE", `readings/${id}?forget=true`);
    update(upload, { reading: id, error: null });
    // A photo that arrives late takes nobody away from what they have gone on to.
    const awaited = uploads.peek().length === 1 && upload.from === route.peek().hash && !sheets.peek().length;
    await (awaited ? open(upload) : keep(upload));
  } catch (error) {
    update(upload, { error, share: undefined });
    if (isHopeless(upload)) stored((store) => store.delete(upload.slot));
  }
}

let working = false;
let resting = new AbortController();

export async function work() {
  resting.abort();
  if (working) return;
  working = true;
  for (let next = uploads.peek().find(isDue); next; next = uploads.peek().find(isDue)) {
    await Promise.race([send(next), new Promise((resolve) => next.stop.signal.addEventListener("abort", resolve))]);
    resting = new AbortController();
    if (isPassing(next.error) && !next.stop.signal.aborted) await pause(RETRY_MS, resting.signal);
  }
  working = false;
}

export const retry = (upload: Upload) => [update(upload, { error: null }), void work()];
const forgetErrors = () => uploads.peek().filter(isHopeless).forEach(drop);
const queued = (kept: Kept, slot: IDBValidKey) => ({
  ...kept,
  slot,
  from: route.peek().hash,
  stop: new AbortController(),
});

/** `options` are those of a match's photos, or just a game. */
export function photoQuery({ house_rules, edition = memory.peek().edition?.keys, ...rest }: Loose) {
  return query({ ...rest, house_rule: house_rules, edition: edition && JSON.stringify(edition) });
}

export function enqueue(image: Blob, options: Loose, match: string | null = null, wish = {}) {
  const upload = queued({ image, query: photoQuery(options), match, wish: query(wish), key: newKey() }, [
    Date.now(),
    uploads.peek().length,
  ]);
  forgetErrors();
  uploads.value = [...uploads.peek(), upload];
  keep(upload);
  work();
}

/** Takes up those that a reload interrupted. */
export async function resume() {
  addEventListener("online", work);
  addEventListener("hashchange", forgetErrors);
  const [slots = [], all = []] = await Promise.all([
    stored((store) => store.getAllKeys()),
    stored((store) => store.getAll()),
  ]);
  const left = all.map((kept, at) => queued(kept, slots[at]));
  uploads.value = [...left.filter(({ key }) => uploads.peek().every((each) => each.key !== key)), ...uploads.peek()];
  work();
}
