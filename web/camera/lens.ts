// The phone's own camera and screen.
import { Failure } from "../shared/failure";

const LONG_SIDE = 1600; // pixels: enough for a table, at a rate that Wi-Fi carries
const WISHES = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
const REFOCUS_MS = 10_000;

/** A browser drops the lock when the page is hidden, and may give it only after a tap. */
export function stayAwake(signal: AbortSignal, onChange: (held: boolean) => void) {
  let lock: WakeLockSentinel | undefined;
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

export function lens(video: HTMLVideoElement, signal: AbortSignal, longSide = LONG_SIDE) {
  const canvas = document.createElement("canvas");
  let track: MediaStreamTrack | undefined;
  let focusedAt = 0;
  signal.addEventListener("abort", () => track?.stop());

  async function open() {
    const stream = await navigator.mediaDevices.getUserMedia({ video: WISHES }).catch(() => {
      throw new Failure({ code: "no-camera" });
    });
    [video.srcObject, track, focusedAt] = [stream, stream.getVideoTracks()[0], 0];
    if (signal.aborted) track.stop();
  }

  /** Null while the camera stands still. */
  async function snapshot() {
    if (document.hidden) return null;
    if (track?.readyState !== "live") await open();
    if (video.paused) await video.play().catch(() => {});
    if (track?.muted || video.paused || !video.videoWidth) return null;
    const scale = Math.min(longSide / Math.max(video.videoWidth, video.videoHeight), 1);
    Object.assign(canvas, {
      width: Math.round(video.videoWidth * scale),
      height: Math.round(video.videoHeight * scale),
    });
    canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
    // `toBlob` waits for the browser to be idle, and on a busy one gives a frame a second.
    const text = atob(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]);
    return new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))], { type: "image/jpeg" });
  }

  /** Focuses once, so that a hand does not draw the focus away. A browser passes over what it cannot do. */
  function holdFocus(blurred: boolean) {
    if (focusedAt && !(blurred && Date.now() > focusedAt + REFOCUS_MS)) return;
    focusedAt = Date.now();
    track?.applyConstraints({ advanced: [{ focusMode: "single-shot" } as MediaTrackConstraintSet] }).catch(() => {});
  }

  return { snapshot, holdFocus };
}
