// Requests to the API.
/** @import { Answer, Body, Known, Method } from "./api.d.ts" */
import { clearProblem, noteWrite } from "./dom.js";
import { Failure } from "./failure.js";

const RETRY_PAUSES_MS = [500, 1500, 4000]; // rides out a phone changing access points, or a restart of the server
const STALL_MS = 60_000; // with no byte moved either way; a busy server may take half of this to read a photo

/** The address of one of the server's pages or files, wherever the server is mounted. @param {string} path */
export const pageAddress = (path) => new URL(`../${path}`, import.meta.url).href;
/** The address of a route under /v1. @param {string} path */
export const address = (path) => pageAddress(`v1/${path}`);

/** An `Idempotency-Key`. Browsers have no `randomUUID` over plain HTTP, which a home network uses. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @typedef {{ signal?: AbortSignal, key?: string, headers?: Record<string, string>, onRetry?: () => void }} Sending */

/** @type {(method: string, path: string, body: unknown, onProgress: any, sending: Sending) => Promise<any>} */
function attempt(method, path, body, onProgress, { signal, key, headers }) {
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  const abort = () => request.abort();
  let watchdog = setTimeout(abort, STALL_MS);
  const moved = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(abort, STALL_MS);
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
      reject(new Failure(response?.error ?? { code }, response));
    };
    signal?.addEventListener("abort", abort);
    if (key) request.setRequestHeader("Idempotency-Key", key);
    for (const [name, value] of Object.entries(headers ?? {})) request.setRequestHeader(name, value);
    const json = body !== undefined && !(body instanceof Blob);
    if (json) request.setRequestHeader("Content-Type", "application/json");
    request.send(json ? JSON.stringify(body) : /** @type {Blob | undefined} */ (body));
  });
}

/** @type {(ms: number, signal?: AbortSignal) => Promise<unknown>} */
const pause = (ms, signal) =>
  new Promise((resolve) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", resolve, { once: true });
  });

/** Whether the same request may yet succeed. @param {Failure} failure */
export const isPassing = (failure) => ["offline", "busy"].includes(failure.code);

/** The keys of writes that got no answer. The server may have made them, so trying one again by hand keeps its key. */
const unanswered = new Map();

/**
 * Asks a route under /v1, and tries again while the server is busy or out of reach. A write counts once however often
 * it is sent. Rejects with a `Failure`, whose code is "cancelled" once `sending.signal` is aborted.
 * @template {Method} M
 * @template {string} Path
 * @param {M & Known<M, Path>} method
 * @param {Path} path
 * @param {Body<M, Path>} [body] a Blob, or a value for JSON
 * @param {((share: number) => void) | null} [onProgress] gets the share sent, from 0 to 1
 * @param {Sending} [sending]
 * @returns {Promise<Answer<M, Path>>}
 */
export async function ask(method, path, body, onProgress, sending = {}) {
  const write = method !== "GET";
  const name = /** @type {unknown} */ (body) instanceof Blob ? null : JSON.stringify([method, path, body]);
  const key = write ? (sending.key ?? unanswered.get(name) ?? newKey()) : undefined;
  unanswered.delete(name);
  if (write) {
    clearProblem();
    noteWrite();
  }
  for (let tried = 0; ; tried++) {
    if (sending.signal?.aborted) throw new Failure({ code: "cancelled" });
    try {
      return await attempt(method, path, body, onProgress, { ...sending, key });
    } catch (failure) {
      if (!isPassing(failure)) throw failure;
      if (tried === RETRY_PAUSES_MS.length) {
        if (write && name) unanswered.set(name, key);
        throw failure;
      }
    }
    sending.onRetry?.();
    await pause(RETRY_PAUSES_MS[tried], sending.signal);
  }
}

/** @template T @param {Promise<T>} request @returns {Promise<T | null>} null for what is no longer stored */
export async function orNull(request) {
  try {
    return await request;
  } catch (failure) {
    if (failure.code === "not-found") return null;
    throw failure;
  }
}
