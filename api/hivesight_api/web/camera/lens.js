// The phone's own camera and screen.
import { h } from "../dom.js";
import { Failure } from "../failure.js";

const LONG_SIDE = 1600; // pixels: enough for a table, at a rate that Wi-Fi carries
const WISHES = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
const REFOCUS_MS = 10_000;

/**
 * Keeps the screen on until `signal` is aborted. Call it before anything is awaited: Safari grants the lock only
 * while a tap is being handled. A hidden page loses it, so it is asked for again at each return and each tap.
 * @param {AbortSignal} signal @param {(held: boolean) => unknown} onChange
 */
export function stayAwake(signal, onChange) {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  const request = async () => {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal.aborted) return lock?.release();
    lock?.addEventListener("release", () => onChange(false));
    onChange(Boolean(lock));
  };
  for (const event of ["visibilitychange", "click"]) document.addEventListener(event, request, { signal });
  signal.addEventListener("abort", () => lock?.release());
  request();
}

/** The rear camera, until `signal` is aborted. @param {AbortSignal} signal */
export function lens(signal) {
  const [video, canvas] = [Object.assign(h("video", { playsinline: true }), { muted: true }), h("canvas")];
  /** @type {MediaStreamTrack | undefined} */
  let track;
  let focusedAt = 0;
  signal.addEventListener("abort", () => track?.stop());

  async function open() {
    const stream = await navigator.mediaDevices.getUserMedia({ video: WISHES }).catch(() => {
      throw new Failure({ code: "no-camera" });
    });
    [video.srcObject, track, focusedAt] = [stream, stream.getVideoTracks()[0], 0];
    if (signal.aborted) track.stop();
  }

  /** The picture now, or null while it stands still, as under a call or in a hidden page. @returns {Promise<Blob | null>} */
  async function snapshot() {
    if (document.hidden) return null;
    if (track?.readyState !== "live") await open();
    if (video.paused) await video.play().catch(() => {});
    if (track?.muted || video.paused || !video.videoWidth) return null;
    const scale = Math.min(LONG_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
    canvas.width = Math.round(video.videoWidth * scale);
    canvas.height = Math.round(video.videoHeight * scale);
    canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.85));
  }

  /** Focuses once and holds it, where the browser can. @param {boolean} blurred whether to do so again */
  function holdFocus(blurred) {
    if (focusedAt && !(blurred && Date.now() > focusedAt + REFOCUS_MS)) return;
    focusedAt = Date.now();
    // A browser passes over an advanced constraint that it cannot meet.
    track?.applyConstraints(/** @type {any} */ ({ advanced: [{ focusMode: "single-shot" }] })).catch(() => {});
  }

  return { video, snapshot, holdFocus };
}
