// What the page remembers. Scores live on the server; only this browser's choices are kept here.
import { ask } from "./server.js";

const DEFAULTS = { game: "honeycombs", mode: "worker-bee", set: null, sheet: null, reading: null, edition: null };
export const choices = { ...DEFAULTS, ...JSON.parse(localStorage.getItem("hivesight") ?? "{}") };

export function choose(changes) {
  localStorage.setItem("hivesight", JSON.stringify({ version: 1, ...Object.assign(choices, changes) }));
}

/** Draws the current view again. */
export const refresh = () => dispatchEvent(new Event("refresh"));

export function go(hash) {
  if (location.hash === hash) refresh();
  else location.hash = hash;
}

export async function orNull(request) {
  try {
    return await request;
  } catch (error) {
    if (error.code === "not-found") return null;
    throw error;
  }
}

/** The score sheet in use: the one chosen here, or else the newest, so that a second phone joins the same game. */
export async function currentSheet() {
  if (choices.sheet === "none") return null;
  const chosen = choices.sheet && (await orNull(ask("GET", `sheets/${choices.sheet}`)));
  return chosen || ((await ask("GET", "sheets?limit=1"))[0] ?? null);
}

export const MODES = ["worker-bee", "big", "puzzle"];
export const HOUSE_RULES = ["removed-is-free", "only-tips-are-single"];
export const sideName = (sheet, side) => sheet.sides[side].join(" & ");
