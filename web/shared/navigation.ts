// Where the user is: a screen, which the address names, and the sheets over it. Back closes a sheet.
import { batch, signal } from "@preact/signals";
import type { Nodes } from "./types";

function parsed() {
  const [place, query] = location.hash.slice(1).split("?");
  return { hash: location.hash, path: place.split("/"), query: new URLSearchParams(query) };
}

export const route = signal(parsed());
export const sheets = signal<{ id: number; content: Nodes }[]>([]);
/** What went wrong on this screen or sheet. It goes when they do. */
export const problem = signal("");
/** For a screen reader. */
export const news = signal("");
/** By address, how far a screen was scrolled when it was left. */
export const places = new Map<string, number>();

let opened = 0;
let travelling: Promise<void> | null = null;
let arrived = () => {};

/** Gives each open sheet one entry in the browser's history, and takes back those of closed ones. */
async function matchHistory() {
  do await travelling;
  while (travelling);
  const [have, want] = [history.state?.sheets ?? 0, sheets.peek().length];
  for (let depth = have + 1; depth <= want; depth++) history.pushState({ sheets: depth }, "");
  if (have <= want) return;
  travelling = new Promise((resolve) => {
    arrived = resolve;
  });
  history.go(want - have);
  await travelling;
}

function setSheets(open: typeof sheets.value) {
  problem.value = "";
  sheets.value = open;
  return matchHistory();
}

export const openSheet = (content: Nodes) => void setSheets([...sheets.peek(), { id: ++opened, content }]);
export const topSheet = () => sheets.peek().at(-1)?.id;

/** Closes that sheet, if it is still open, with those over it. */
export function closeSheet(id = topSheet()) {
  const at = sheets.peek().findIndex((sheet) => sheet.id === id);
  if (at >= 0) setSheets(sheets.peek().slice(0, at));
}

export async function go(hash: string, { replace = false } = {}) {
  await setSheets([]);
  if (replace) location.replace(hash);
  else location.hash = hash;
}

/** Changes the address, and stays on the screen. */
export const rewrite = (hash: string) => history.replaceState(history.state, "", hash);

/** Before the first screen is drawn. */
export function startAt(address: string) {
  history.replaceState(null, "", address);
  route.value = parsed();
}

history.scrollRestoration = "manual";
history.replaceState(null, "");
addEventListener("popstate", () => {
  if (!travelling) return setSheets(sheets.peek().slice(0, history.state?.sheets ?? 0));
  travelling = null;
  arrived();
});
addEventListener("hashchange", () => {
  places.set(route.peek().hash, scrollY);
  batch(() => {
    setSheets([]);
    route.value = parsed();
  });
  scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
});
