// A phone as a table's camera. It sends a frame only when the last has been taken, so nothing queues up.
import { button, field, h, redraw, select } from "../dom.js";
import { ask } from "../server.js";
import { t } from "./words.js";
import { socketTo } from "./feed.js";

const [LONG_SIDE, SPACING_MS] = [1600, 125];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A function that sends one frame. Some browsers refuse a WebSocket under a self-signed certificate, but not a request. */
async function connect(table) {
  const socket = socketTo(`tables/${table}/frame`);
  const next = () => new Promise((resolve) => {
    socket.onopen = socket.onmessage = (event) => resolve(JSON.parse(event.data ?? "{}"));
    socket.onclose = () => resolve(null);
  });
  if (!(await next())) return (frame) => ask("POST", `tables/${table}/frame`, frame);
  return async (frame) => {
    const answer = socket.readyState === WebSocket.OPEN && (socket.send(frame), await next());
    if (answer?.error) socket.close();
    if (!answer || answer.error) throw new Error(answer?.error?.message ?? t("live.reconnecting"));
  };
}

function snapshot(video, canvas) {
  const scale = Math.min(LONG_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
  Object.assign(canvas, { width: Math.round(video.videoWidth * scale), height: Math.round(video.videoHeight * scale) });
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.85));
}

async function film(main, table, name) {
  const wishes = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
  const stream = await navigator.mediaDevices.getUserMedia({ video: wishes }).catch(() => {
    throw Object.assign(new Error(t("live.noCamera")), { code: "camera" });
  });
  const video = Object.assign(h("video", { playsinline: true }), { srcObject: stream, muted: true });
  const [note, canvas] = [h("p", { role: "status" }), h("canvas")];
  redraw(main, h("section", { class: "card narrow" }, h("h2", {}, name), video, note, button(t("live.stop"), () => location.reload())));
  await video.play();
  const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", () => (stayAwake(), video.play()));
  stayAwake();
  while (stream.active) {
    try {
      for (const send = await connect(table); stream.active; ) {
        // A hidden page's video stands still, and that frame must not pass for a live one.
        await Promise.all([document.hidden || snapshot(video, canvas).then(send), pause(SPACING_MS)]);
        note.textContent = t("live.filming");
      }
    } catch (error) {
      note.textContent = error.message;
      await pause(1000);
    }
  }
  note.textContent = t("live.noCamera");
}

export async function cameraPage(main) {
  const [{ tables }, links] = await Promise.all([ask("GET", "tables"), ask("GET", "links")]);
  const phones = tables.filter((table) => table.source === "phone");
  const choice = select(phones.map(({ id, name }) => [id, name]), phones.find((table) => table.status !== "live")?.id);
  const start = () => film(main, choice.value, choice.selectedOptions[0].text);
  const body = !navigator.mediaDevices ? [h("p", {}, t("live.needsHttps")), h("a", { class: "button main", href: links.camera }, t("live.openSecure"))]
    : !phones.length ? [h("p", {}, t("live.noPhoneTables")), h("a", { class: "button", href: "/referee" }, t("live.page.referee"))]
    : [h("p", { class: "faint" }, t("live.cameraAdvice")), field(t("live.table"), choice), button(t("live.film"), start, { class: "main large" })];
  redraw(main, h("section", { class: "card narrow" }, h("h2", {}, t("live.page.camera")), body));
}
