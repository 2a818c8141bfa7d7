// Running what the user asks for: once for a double tap, and with any failure shown.
import { useRef, useState } from "preact/hooks";
import { failed, messageOf } from "./failure";
import { problem, topSheet } from "./navigation";

const DOUBLE_TAP = { ms: 400, px: 30 }; // a little more than browsers allow between the taps of one
let lastTap = { time: 0, x: 0, y: 0, acted: false };

// When the server answers or a sheet opens between the two taps of a double tap, the second lands on a new button.
// Safari does not count a finger's taps in `detail`.
function dropSecondTap(event: PointerEvent) {
  if (!event.detail) return; // by keyboard or by script
  const near = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < DOUBLE_TAP.px;
  const quick = near && event.timeStamp - lastTap.time < DOUBLE_TAP.ms && event.pointerType !== "mouse";
  if (lastTap.acted && (event.detail > 1 || quick)) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = { time: event.timeStamp, x: event.clientX, y: event.clientY, acted: false };
}
addEventListener("click", dropSecondTap, { capture: true });

/** Resolves to whether it went well. */
export async function run(action: () => unknown) {
  try {
    const sheet = topSheet();
    problem.value = "";
    const result = action();
    lastTap.acted ||= result instanceof Promise || sheet !== topSheet();
    await result;
    return true;
  } catch (error) {
    if (!failed(error, "cancelled")) problem.value = messageOf(error);
    return false;
  }
}

/** A `run` that does nothing while its last action is under way, and whether one is. */
export function useAction() {
  const [running, [waiting, setWaiting]] = [useRef(false), useState(false)];
  const act = async (action: () => unknown) => {
    if (running.current) return false;
    running.current = true;
    setWaiting(true);
    const done = await run(action);
    running.current = false;
    setWaiting(false);
    return done;
  };
  return [act, waiting] as const;
}

/** The input is not drawn by Preact: Safari loses a photo whose input is drawn anew while the camera is open. */
export function pickFiles(attributes: Record<string, string>, take: (file: File) => unknown) {
  document.querySelector("input[type=file]")?.remove();
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  for (const [name, value] of Object.entries(attributes)) input.setAttribute(name, value);
  input.onchange = () => [...(input.files ?? [])].map((file) => run(() => take(file)));
  document.body.appendChild(input).click();
}

export const pickPhoto = (take: (file: File) => unknown, how: Record<string, string> = {}) =>
  pickFiles({ accept: "image/*,.heic,.heif", ...how }, take);
export const CAMERA = { capture: "environment" };
