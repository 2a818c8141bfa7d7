// All traffic with the API: requests, feeds, pictures and downloads. No other module knows how it travels.
import { replyTo } from "../site/engine";
import { CHANGES } from "../site/shelf";
import { networked, pageAddress } from "./addresses";
import { Failure, failed, isPassing } from "./failure";
import type { Answer, Body, Known, Method } from "./routes";
import type { Loose } from "./types";

const RETRY_PAUSES_MS = [500, 1500, 4000]; // rides out a phone changing access points, or a restart of the server
const STALL_MS = 60_000; // with no byte moved either way; a busy server may take half of this to read a photo
const RECONNECT_MS = 1000;

const address = (path: string) => pageAddress(`v1/${path}`);

/** An `Idempotency-Key`. Browsers have no `randomUUID` over plain HTTP, which a home network uses. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const pause = (ms: number, signal?: AbortSignal) =>
  new Promise((resolve) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", resolve, { once: true });
  });

type Sending = {
  signal?: AbortSignal;
  key?: string;
  headers?: Record<string, string>;
  /** Gets the share that has been sent, from 0 to 1. */
  onProgress?: (share: number) => void;
  patience?: number;
};

/** One try, with no retry and no key of its own. */
export function attempt(method: Method, path: string, body?: unknown, sending: Sending = {}): Promise<Loose> {
  const { signal, key, headers, onProgress, patience = STALL_MS } = sending;
  const json = body !== undefined && !(body instanceof Blob);
  const content = json ? new Blob([JSON.stringify(body)]) : (body as Blob | undefined);
  const all = Object.entries({ ...headers, "idempotency-key": key, "content-type": json && "application/json" });
  const given = all.flatMap(([name, value]): [string, string][] => (value ? [[name.toLowerCase(), value]] : []));
  if (!networked)
    return replyTo({ method, path, headers: given, body: content }, signal, () => onProgress?.(1)).then(async (reply) =>
      JSON.parse((await reply.body.text()) || "null"),
    );
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  const abort = () => request.abort();
  let watchdog = setTimeout(abort, patience);
  const moved = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(abort, patience);
  };
  return new Promise((resolve, reject) => {
    request.open(method, address(path));
    request.responseType = "json";
    request.onprogress = moved;
    request.upload.onprogress = (event) => {
      moved();
      onProgress?.(event.loaded / event.total);
    };
    request.onloadend = () => {
      clearTimeout(watchdog);
      signal?.removeEventListener("abort", abort);
      const { status, response } = request;
      if (status >= 200 && status < 300) return resolve(response);
      // An answer without our error in it comes from a proxy.
      const code = signal?.aborted ? "cancelled" : status === 413 ? "too-large" : "offline";
      reject(new Failure(response?.error ?? { code }));
    };
    signal?.addEventListener("abort", abort);
    for (const [name, value] of given) request.setRequestHeader(name, value);
    request.send(content);
  });
}

/** The keys of writes that got no answer. The server may have made them, so trying one again by hand keeps its key. */
const unanswered = new Map<string, string | undefined>();

/** Asks a route under /v1, and tries again while the server is busy or out of reach. A write counts once. */
export async function ask<M extends Method, Path extends string>(
  method: M & Known<M, Path>,
  path: Path,
  body?: Body<M, Path>,
  sending: Sending = {},
): Promise<Answer<M, Path>> {
  const name = (body as unknown) instanceof Blob ? "" : JSON.stringify([method, path, body]);
  const key = method === "GET" ? undefined : (sending.key ?? unanswered.get(name) ?? newKey());
  unanswered.delete(name);
  for (let tried = 0; ; tried++) {
    if (sending.signal?.aborted) throw new Failure({ code: "cancelled" });
    try {
      return await attempt(method, path, body, { ...sending, key });
    } catch (error) {
      if (!isPassing(error)) throw error;
      if (tried === RETRY_PAUSES_MS.length) {
        if (key && name) unanswered.set(name, key);
        throw error;
      }
    }
    await pause(RETRY_PAUSES_MS[tried], sending.signal);
  }
}

/** Null for what is no longer stored. */
export const orNull = <T>(request: Promise<T>) =>
  request.catch((error) => (failed(error, "not-found") ? null : Promise.reject(error)));

export async function fileOf(path: string) {
  if (networked) {
    const answer = await fetch(address(path)).catch(() => null);
    if (answer?.ok) return answer.blob();
    throw new Failure((await answer?.json().catch(() => null))?.error ?? { code: "offline" });
  }
  const { body, headers } = await replyTo({ method: "GET", path, headers: [] });
  const name = new Headers(headers).get("content-disposition")?.match(/filename="(.*?)"/)?.[1];
  return new File([body], name ?? "", { type: body.type });
}

/** An address at which the browser finds what a route sends, such as a picture. Revoke it after use. */
export const fileAddress = async (path: string) =>
  networked ? address(path) : URL.createObjectURL(await fileOf(path));

/** Saves what a route sends, or a file that the page has made. */
export async function download(from: string | Blob, name = "") {
  const file = from instanceof Blob || networked ? from : await fileOf(from);
  const href = file instanceof Blob ? URL.createObjectURL(file) : address(file);
  Object.assign(document.createElement("a"), { href, download: name || ((file as File).name ?? "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const socketTo = (path: string) => new WebSocket(address(path).replace(/^http/, "ws"));

/** With no server, only this browser's tabs change a match, and they say so. */
function listen(path: string, show: (message: Loose) => unknown) {
  const look = () =>
    attempt("GET", path.replace(/\/feed$/, "")).then(show, (failure: Failure) => show({ error: failure.problem }));
  const changes = Object.assign(new BroadcastChannel(CHANGES), { onmessage: look });
  return () => changes.close();
}

/** Calls `show` with each message of a feed, and connects again until the returned function is called. */
export function subscribe(path: string, show: (message: Loose) => unknown, onConnection: (up: boolean) => unknown) {
  if (!networked) return listen(path, show);
  const stopped = new AbortController();
  let socket: WebSocket | undefined;
  let timer = 0;
  const drop = () => {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  };
  const connect = () => {
    drop();
    socket = socketTo(path);
    socket.onmessage = (event) => [onConnection(true), show(JSON.parse(event.data))];
    socket.onclose = () => {
      timer = setTimeout(connect, RECONNECT_MS);
      onConnection(false);
    };
  };
  // A phone that slept or changed networks holds a socket that is dead but never closes.
  const { signal } = stopped;
  document.addEventListener("visibilitychange", () => document.hidden || connect(), { signal });
  addEventListener("online", connect, { signal });
  addEventListener("offline", () => onConnection(false), { signal });
  signal.addEventListener("abort", drop);
  connect();
  return () => stopped.abort();
}
