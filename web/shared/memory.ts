// What this browser remembers, and what its key allows. Scores live on the server.
import { signal } from "@preact/signals";
import { networked } from "./addresses";
import { ask } from "./server";
import type { Loose } from "./types";

type Memory = {
  /** The match that this phone is on, and the last that its user walked away from. */
  match: string | null;
  left: string | null;
  /** Those of the last match. */
  sides: string[][];
  edition: { name: string; keys: Loose } | null;
  /** Version 1 kept the set in use here. The server does now. */
  set?: string | null;
};

/** Some private windows store nothing, and the page works without. */
export function recall(name: string) {
  try {
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

export function store(name: string, text: string) {
  try {
    localStorage.setItem(name, text);
  } catch {}
}

const { sheet, ...stored } = JSON.parse(recall("hivesight") ?? "{}");
export const memory = signal<Memory>({ match: sheet ?? null, left: null, sides: [], edition: null, ...stored });

export function remember(changes: Partial<Memory>) {
  memory.value = { ...memory.peek(), ...changes };
  store("hivesight", JSON.stringify({ ...memory.peek(), version: 2 }));
}

/** So that the page offers nothing that would be refused. A link to one match does not `browse` the others. */
export const may = { browse: true, write: true, own: true, host: networked, guestDays: 0, betweenLooksMs: 0 };

export async function learnRights() {
  if (!networked) return;
  const { role, guest_limits } = await ask("GET", "server").catch(() => ({ role: "owner", guest_limits: null }));
  const guestDays = role === "guest" ? guest_limits?.days : 0;
  const host = role === "owner";
  // The viewfinder takes half of what a guest may send, and leaves the rest for the photos themselves.
  may.betweenLooksMs = guest_limits && !host ? 120_000 / guest_limits.uploads_a_minute : 0;
  may.own = host;
  Object.assign(may, { browse: ["owner", "guest"].includes(role), write: role !== "watch", host, guestDays });
}
