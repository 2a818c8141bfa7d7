// Starts Python and ONNX Runtime, and answers the page's requests with hivesight/site/engine.py.
import type { Loose } from "../shared/types";
import { disk, isInUse } from "./disk";
import type { News, Question, Reply } from "./messages";
import { FOLDER } from "./mount";
import { platform } from "./platform";
import { CHANGES, cacheOf } from "./shelf";

const PIECE = 2 ** 20;
const [download, tell] = [fetch, (news: News) => postMessage(news)];
const beside = (name: string) => new URL(name, import.meta.url).href;
class NotLoaded extends Error {}

function notLoaded(cause: unknown): never {
  throw new NotLoaded("", { cause });
}

/** Each large file, still packed. They are kept as they come, so that the service worker need not fetch them again. */
async function largeFiles() {
  const listed: Record<string, { address: string; size: number }> = await (await download(beside("large.json"))).json();
  const [cache, total] = [
    await cacheOf(beside("../../")),
    Object.values(listed).reduce((sum, { size }) => sum + size, 0),
  ];
  let loaded = 0;
  const count = (piece: Uint8Array, next: TransformStreamDefaultController) => {
    loaded += piece.length;
    tell({ loaded: loaded / total });
    next.enqueue(piece);
  };
  async function whole(address: string, size: number) {
    const kept = await cache?.match(address);
    const counted = (kept ?? (await download(address))).body?.pipeThrough(new TransformStream({ transform: count }));
    const packed = await new Response(counted).blob();
    if (packed.size !== size) throw new Error(`${address} did not come whole.`);
    if (!kept) await cache?.put(address, new Response(packed)).catch(() => {});
    return packed;
  }
  const all = Object.entries(listed).map(
    async ([name, { address, size }]) => [name, await whole(beside(address), size)] as const,
  );
  return new Map(await Promise.all(all));
}

/** Once, and as a stream, since the runtimes would hold on to the bytes for good. */
function unpacked(large: Map<string, Blob>, name: string) {
  const stream = large.get(name)?.stream().pipeThrough(new DecompressionStream("gzip"));
  large.delete(name);
  return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
}

async function runtimes() {
  const scripts = ["pyodide.js", "python.js", "onnx.js"].map((name) => import(beside(name)));
  const lock = download(beside("pyodide-lock.json")).then((file) => file.json());
  const [large, lockFileContents, loader, starter, onnx] = await Promise.all([largeFiles(), lock, ...scripts]).catch(
    notLoaded,
  );
  // The runtimes fetch their own files by address. From here on, nothing in this worker can reach a network.
  self.fetch = async (address) => unpacked(large, `${address}`.replace(/.*\//, ""));
  const [python, ort] = await Promise.all([
    loader.loadPyodide({
      indexURL: beside("."),
      createPyodideModule: starter.default,
      lockFileContents,
      packageBaseUrl: beside("."),
    }),
    onnx.default({ numThreads: 1 }),
  ]);
  const extractDir = python._api.sitePackages;
  for (const name of large.keys()) {
    const bytes = new Uint8Array(await unpacked(large, name).arrayBuffer());
    if (name.endsWith(".zip")) python.unpackArchive(bytes, "zip", { extractDir });
    else python.FS.writeFile(`${extractDir}/hivesight_models/${name}`, bytes, { canOwn: true });
  }
  python.registerJsModule("hivesight_host", platform(python, ort));
  return python;
}

async function answer(engine: Loose, { method, path, headers, body = new Blob() }: Question) {
  const [reply, pieces] = [{ status: 500, headers: [] }, [] as BlobPart[]];
  await engine.answer(method, `/v1/${path}`, [...headers, ["content-length", `${body.size}`]], {
    size: body.size,
    read: async (at: number) => new Uint8Array(await body.slice(at, at + PIECE).arrayBuffer()),
    start: (status: number, sent: Loose) => void Object.assign(reply, { status, headers: sent.toJs() }),
    write: (piece: Loose) => void pieces.push(piece.toJs()),
  });
  return { ...reply, body: new Blob(pieces, { type: new Headers(reply.headers).get("content-type") ?? "" }) };
}

/** The answer where what was done could not be stored after all. */
function unsaved(error: unknown): Reply {
  if (!(error instanceof DOMException)) throw error;
  const code = isInUse(error) ? "busy" : "storage";
  const reason = error.name === "QuotaExceededError" ? "disk-full" : undefined;
  return { status: 503, headers: [], body: new Blob([JSON.stringify({ error: { code, reason } })]) };
}

async function start() {
  const python = await runtimes();
  const [{ keeps, hold }, changes] = [await disk(python.FS), new BroadcastChannel(CHANGES)];
  const engine = python.pyimport("hivesight.site.engine").Engine(FOLDER);
  self.onmessage = async ({ data, ports: [port] }) => {
    try {
      port.postMessage(await hold(() => answer(engine, data), engine.forget).catch(unsaved));
      if (engine.take_news()) changes.postMessage("");
    } catch (error) {
      fail(error, "crashed");
    }
  };
  tell({ keeps });
}

function fail(error: unknown, failed: "unsupported" | "crashed") {
  console.warn(error);
  tell({ failed: error instanceof NotLoaded ? "not-loaded" : failed });
}

start().catch((error) => fail(error, isInUse(error) ? "crashed" : "unsupported"));
