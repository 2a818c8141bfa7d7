// A video of a game: its upload, and how far the server has followed it.
/** @import { Schemas } from "../api.d.ts" */
import { troubleText } from "../camera/words.js";
import { announce, button, confirmFirst, field, h, linkButton, redraw, select } from "../dom.js";
import { Failure } from "../failure.js";
import { filePicker } from "../page/parts.js";
import { ask, orNull } from "../server.js";
import { knows, translated, when } from "../words.js";
import { replayAddress } from "./downloads.js";
import { clock, gameName, t } from "./words.js";

const POLL_MS = 1000;
const LISTED = 8;

/** Uploads go on while other views are shown. @type {Set<{ name: string, share: number, stop: AbortController }>} */
const uploads = new Set();
/** @type {Schemas["Videos"] | null} */
let known = null;
/** @type {HTMLElement | null} */
let list = null;
/** @type {File | null} */
let offered = null;
let timer = 0;

addEventListener("beforeunload", (event) => uploads.size > 0 && event.preventDefault());

const isPending = (/** @type {Schemas["Video"]} */ { state }) => state === "waiting" || state === "following";

function bar(value, label) {
  const element = h("progress", { value, "aria-label": label });
  element.style.accentColor = "var(--focus)"; // behind honey, Chrome paints the empty part so dark that it looks full
  return element;
}

/** A warning is a camera's trouble, or a reason of its own to check the match. */
const warningText = ({ code, message }) =>
  knows(`video.warning.${code}`)
    ? translated("video.warning", code, message)
    : troubleText({ trouble: message, alert: { code } });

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
    video.warnings?.map((warning) => h("p", { class: "bad" }, warningText(warning))),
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
async function send(file, query) {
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

/** @param {File} file */
export const isVideo = (file) => file.type.startsWith("video/") || /\.(mkv|mts|mov|mp4)$/i.test(file.name);

/** A dropped video waits in the panel, until its game has been chosen. @param {File} file */
export function offerVideo(file) {
  offered = file;
}

/** @param {{ game?: string, settings?: () => Promise<Record<string, string | null | undefined>> }} [page] what it has chosen */
export function videoPanel({ game, settings } = {}) {
  const counts = [["", t("video.anyPlayers")], ...["1", "2", "3", "4", "5", "6"].map((count) => [count, count])];
  const [kind, players] = [
    select([], null, { "data-key": "video-game" }),
    select(counts, "", { "data-key": "video-players" }),
  ];
  const start = async (/** @type {File} */ file) => {
    const [chosen, mode] = kind.value.split(" ");
    const fields = Object.entries({ ...(await settings?.()), game: chosen, mode, players: players.value });
    await send(file, new URLSearchParams(/** @type {string[][]} */ (fields.filter(([, value]) => value))));
  };
  const picker = filePicker({ accept: "video/*,.mkv,.mts" }, start);
  const dropped = offered;
  const takeDropped = () => {
    offer?.remove();
    return dropped && start(dropped);
  };
  const offer = dropped && button(t("video.send", { name: dropped.name }), takeDropped, { class: "main" });
  list = h("ul", { class: "stack", hidden: true });
  [drawn, offered] = ["", null];
  draw();
  const option = (each) => h("option", { value: [each.game, each.mode ?? ""].join(" ") }, gameName(each));
  refresh().then(() => {
    kind.append(...(known?.games ?? []).map(option));
    kind.selectedIndex = Math.max(known?.games.findIndex((each) => each.game === game) ?? 0, 0);
  });
  return h(
    "section",
    { class: "card" },
    h("h2", {}, t("video.title")),
    h("p", { class: "faint" }, t("video.help")),
    h("div", { class: "fields" }, field(t("video.game"), kind), field(t("video.players"), players)),
    offer,
    button(t("video.choose"), () => picker.click(), { "data-key": "video" }),
    picker,
    list,
  );
}
