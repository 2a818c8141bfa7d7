// A video of a game: its upload, and how far the server has followed it.
/** @import { Schemas } from "../api.d.ts" */
import { announce, button, confirmFirst, field, guarded, h, linkButton, redraw, select } from "../dom.js";
import { Failure } from "../failure.js";
import { ask, orNull } from "../server.js";
import { when } from "../words.js";
import { replayAddress } from "./downloads.js";
import { clock, gameName, t, warningText } from "./words.js";

const POLL_MS = 1000;
const LISTED = 8;

/** Uploads go on while other views are shown. @type {Set<{ name: string, share: number, stop: AbortController }>} */
const uploads = new Set();
/** @type {Schemas["Videos"] | null} */
let known = null;
/** @type {HTMLElement | null} */
let list = null;
let timer = 0;

addEventListener("beforeunload", (event) => uploads.size > 0 && event.preventDefault());

const isPending = (/** @type {Schemas["Video"]} */ { state }) => state === "waiting" || state === "following";
const bar = (value, label) => h("progress", { value, "aria-label": label });

function item(name, action, ...rest) {
  return h("li", { class: "stack" }, h("div", { class: "row ends" }, h("b", {}, name), action), rest);
}

function uploadItem({ name, share, stop }) {
  const text = t("video.sending", { n: Math.floor(share * 100) });
  const cancel = button(t("cancel"), () => stop.abort(), { "data-key": `stop ${name}` });
  return item(name, cancel, bar(share, text), h("p", { class: "faint" }, text));
}

/** @param {Schemas["Video"]} video */
function videoItem(video) {
  const remove = async () => {
    await orNull(ask("DELETE", `videos/${video.id}`));
    await refresh();
  };
  const key = { "data-key": `remove ${video.id}` };
  const name = video.name || when(video.created);
  if (isPending(video)) {
    const length = video.duration ? clock(video.duration) : "?";
    const text = t(`video.${video.state}`, { at: clock(video.seconds), of: length, n: video.moves });
    const cancel = button(t("cancel"), () => confirmFirst(t("video.stop"), t("video.stopYes"), remove), key);
    return item(name, cancel, bar(video.progress, text), h("p", { class: "faint" }, `${gameName(video)} · ${text}`));
  }
  const verdict = video.match && t(video.sure ? "video.sure" : "video.notSure", { n: video.moves });
  return item(
    name,
    button("✕", remove, { ...key, class: "quiet", "aria-label": t("video.forget") }),
    verdict && h("p", { class: video.sure ? "good" : null }, `${gameName(video)} · ${verdict}`),
    video.error && h("p", { class: "bad" }, new Failure(video.error).message),
    video.warnings.map((warning) => h("p", { class: "bad" }, warningText(warning))),
    video.match && linkButton(t("video.check"), replayAddress(video.match), { "data-key": `open ${video.id}` }),
  );
}

let drawn = "";
let pressed = false; // a button that is replaced under a finger loses the tap
addEventListener("pointerdown", () => (pressed = true), { capture: true });
for (const name of ["pointerup", "pointercancel"])
  addEventListener(name, () => setTimeout(() => (pressed = false), 100), { capture: true });

function draw() {
  const now = JSON.stringify([[...uploads].map(({ name, share }) => [name, Math.floor(share * 100)]), known]);
  if (!list || now === drawn || (pressed && drawn)) return;
  drawn = now;
  redraw(list, [...uploads].map(uploadItem), known?.videos.map(videoItem));
  list.hidden = !list.hasChildNodes();
}

async function refresh() {
  clearTimeout(timer);
  const before = known?.videos.filter(isPending).map(({ id }) => id) ?? [];
  // A server that restarts takes the video up again, so being out of reach is no news.
  known = await ask("GET", `videos?limit=${LISTED}`).catch(() => known);
  if (known?.videos.some((video) => before.includes(video.id) && !isPending(video))) announce(t("video.ended"));
  draw();
  clearTimeout(timer);
  const busy = uploads.size > 0 || pressed || known?.videos.some(isPending);
  if (busy && list?.isConnected) timer = setTimeout(refresh, POLL_MS);
}

/** @param {File} file @param {URLSearchParams} query of `POST /v1/videos` */
export async function uploadVideo(file, query) {
  const { most_bytes: most } = known ?? (await ask("GET", "videos?limit=1"));
  const values = { n: Math.round(most / 1e9) };
  if (file.size > most) throw new Failure({ code: "too-large", reason: "video-too-large", values });
  const upload = { name: file.name, share: 0, stop: new AbortController() };
  const sent = (/** @type {number} */ share) => {
    upload.share = share;
    draw();
  };
  const named = new URLSearchParams([...query, ["name", file.name.slice(0, 200)]]);
  // A phone whose screen goes dark stops sending.
  const awake = navigator.wakeLock?.request().catch(() => null);
  uploads.add(upload);
  try {
    refresh();
    await ask("POST", `videos?${named}`, file, sent, { signal: upload.stop.signal });
  } finally {
    uploads.delete(upload);
    awake?.then((lock) => lock?.release());
    await refresh();
  }
}

/** @param {{ query?: () => URLSearchParams }} [options] `query` has the page's choices: game, mode, rules and set */
export function videoPanel({ query = () => new URLSearchParams() } = {}) {
  const games = h("div", { class: "fields" });
  const picker = h("input", { type: "file", accept: "video/*,.mkv,.mts,.ts", hidden: true, "data-key": "video-file" });
  const picked = () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    const [kind, players] = [...games.querySelectorAll("select")].map(({ value }) => value);
    const asked = new URLSearchParams(query());
    if (kind && kind.split(" ")[0] !== asked.get("game")) for (const name of ["set", "house_rule"]) asked.delete(name);
    for (const [at, value] of (kind?.split(" ") ?? []).entries()) asked.set(["game", "mode"][at], value);
    if (players) asked.set("players", players);
    else asked.delete("players");
    return file && uploadVideo(file, asked);
  };
  picker.addEventListener("change", guarded(picked));
  list = h("ul", { class: "stack", hidden: true });
  drawn = "";
  draw();
  const panel = h(
    "section",
    { class: "card" },
    h("h2", {}, t("video.title")),
    h("p", { class: "faint" }, t("video.help")),
    games,
    button(t("video.choose"), () => picker.click(), { "data-key": "video" }),
    picker,
    list,
  );
  refresh().then(() => {
    panel.hidden = !known; // guests may send none
    const asked = query();
    const options = (known?.games ?? []).map((each) => [
      [each.game, each.mode].filter(Boolean).join(" "),
      gameName(each),
    ]);
    const chosen = options.find(([value]) =>
      [asked.get("game"), `${asked.get("game")} ${asked.get("mode")}`].includes(value),
    );
    const counts = [["", t("video.anyPlayers")], ...["1", "2", "3", "4"].map((count) => [count, count])];
    redraw(
      games,
      field(t("video.game"), select(options, chosen?.[0])),
      field(t("video.players"), select(counts, asked.get("players") ?? "")),
    );
  });
  return panel;
}
