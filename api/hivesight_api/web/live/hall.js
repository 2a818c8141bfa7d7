// The hall's state: sent whole once, and then as patches.
/** @import { Schemas } from "../api.d.ts" */
import { find, guarded } from "../dom.js";
import { Failure } from "../failure.js";
import { subscribe } from "../feed.js";
import { address } from "../server.js";
import { t } from "./words.js";

/** What a patch touches is a new object: a page can tell what to draw again, and a dialog keeps what it showed. */
export const hall = /** @type {Schemas["HallView"]} */ ({
  tables: {},
  tournaments: {},
  clocks: {},
  totals: {},
  now: 0,
});

let ahead = 0;
/** The server's time in seconds, whatever this device's clock says. */
export const now = () => Date.now() / 1000 + ahead;

/** A copy of `node` with one change, which shares all that the change leaves alone. @param {string[]} steps */
function changed(node, steps, { op, value }) {
  const [copy, [step, ...rest]] = [Array.isArray(node) ? [...node] : { ...node }, steps];
  if (rest.length) copy[step] = changed(node[step], rest, { op, value });
  else if (op === "remove") delete copy[step];
  else copy[step] = value;
  return copy;
}

function apply({ op, path, value }) {
  if (path === "/now") ahead = value - Date.now() / 1000;
  Object.assign(hall, path ? changed(hall, path.split("/").slice(1), { op, value }) : value);
}

/** A socket does not say why it was refused. */
async function whyNot(path) {
  const answer = await fetch(address(path), { method: "GET" }).catch(() => null);
  return answer?.status === 401 ? new Failure({ code: "unauthorized" }).message : t("live.reconnecting");
}

/** Calls `show` after changes, but never under a finger, where it would lose the tap. @param {string} path */
export function followHall(path, show) {
  let [pressed, due, connected] = [false, false, false];
  const draw = guarded(() => {
    if (pressed || !due) return;
    due = false;
    return show();
  });
  addEventListener("pointerdown", ({ button }) => {
    pressed = button === 0;
  });
  for (const end of ["pointerup", "pointercancel", "blur", "contextmenu"]) {
    addEventListener(end, () => {
      pressed = false;
      setTimeout(draw, 50);
    });
  }
  const onPatch = (operations) => {
    operations.forEach(apply);
    if (!due) setTimeout(draw);
    due = true;
  };
  subscribe(path, onPatch, async (state) => {
    connected = state;
    const text = connected ? "" : await whyNot(path);
    find("#connection").textContent = connected ? "" : text;
  });
}

export const cameras = () => Object.values(hall.tables).sort((one, other) => one.number - other.number);
/** Newest first. */
export const tournaments = () => Object.values(hall.tournaments).sort((one, other) => other.number - one.number);

const drawn = new Map();

/** What `build` made the last time, unless one of `inputs` is another object by now. @param {any[]} inputs */
export function kept(key, inputs, build) {
  const old = drawn.get(key);
  if (!old || inputs.some((input, at) => input !== old.inputs[at])) drawn.set(key, { inputs, element: build() });
  return drawn.get(key).element;
}
