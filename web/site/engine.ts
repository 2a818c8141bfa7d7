// The API within the browser, as the page sees it. A request waits until the worker is ready.
import { signal } from "@preact/signals";
import { pageAddress, pageFile } from "../shared/addresses";
import { Failure } from "../shared/failure";
import type { News, Question, Reply } from "./messages";

/** `loaded` is the share of its files that have come. `offline`: whether it would now start with no network. */
export const engineState = signal({
  loaded: 0,
  ready: false,
  keeps: true,
  offline: false,
  failure: null as Failure | null,
});
const set = (changes: Partial<typeof engineState.value>) => {
  engineState.value = { ...engineState.peek(), ...changes };
};
let running: Promise<Worker> | null = null;
/** How to fail each request that the worker has. */
const waiting = new Set<(failure: Failure) => void>();

/** Only now, so that the large files are fetched once. */
async function install() {
  await navigator.serviceWorker.register(pageAddress("service-worker.js"));
  await navigator.serviceWorker.ready;
  set({ offline: true });
}

/** After a failure, the next request starts it again. */
export function start() {
  running ??= new Promise((resolve, reject) => {
    const worker = new Worker(pageFile("worker.js"), { type: "module" });
    function hear(news: News) {
      if ("loaded" in news) return set(news);
      if ("keeps" in news) {
        set({ ...news, ready: true, failure: null });
        install().catch(() => {}); // over plain HTTP, and in some private windows, it works only online
        return resolve(worker);
      }
      worker.terminate();
      if (news.failed !== "unsupported") running = null;
      const failure = new Failure({ code: news.failed === "not-loaded" ? "offline" : news.failed });
      if (!engineState.peek().ready) set({ loaded: 0, failure });
      for (const fail of [reject, ...waiting]) fail(failure);
      waiting.clear();
    }
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = () => hear({ failed: "not-loaded" });
  });
  return running;
}

let askedToKeep = false;

/** Once `onTaken` has been called, it can no longer be cancelled. */
export async function replyTo(question: Question, signal?: AbortSignal, onTaken?: () => void) {
  const worker = await start();
  if (signal?.aborted) throw new Failure({ code: "cancelled" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  onTaken?.();
  const reply = await new Promise<Reply>((resolve, reject) => {
    port1.onmessage = ({ data }) => [waiting.delete(reject), resolve(data)];
    waiting.add(reject);
  });
  port1.close();
  if (reply.status >= 400) throw new Failure(JSON.parse(await reply.body.text()).error);
  if (question.method !== "GET" && !askedToKeep) {
    askedToKeep = true; // Firefox asks its user, so only once there is something to lose
    navigator.storage?.persist?.().catch(() => {});
  }
  return reply;
}
