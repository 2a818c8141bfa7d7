// What this browser remembers, and moving between the page's screens. Scores live on the server.

/**
 * @typedef {object} Choices
 * @property {string | null} match the one that this phone is on
 * @property {string | null} left the last one that its user walked away from
 * @property {string} game of the last photo or match, which the next match is likely to be too
 * @property {string[][]} sides of the last match
 * @property {{ name: string, keys: any } | null} edition
 * @property {string | null} [set] version 1 kept the set in use here. The server does now
 */

const { sheet, ...stored } = JSON.parse(localStorage.getItem("hivesight") ?? "{}");

/** @type {Choices} */
export const choices = { match: sheet ?? null, left: null, game: "honeycombs", sides: [], edition: null, ...stored };

/** @param {Partial<Choices>} changes */
export function choose(changes) {
  localStorage.setItem("hivesight", JSON.stringify({ ...Object.assign(choices, changes), version: 2 }));
}

/** Draws the current screen again. */
export const refresh = () => dispatchEvent(new Event("refresh"));

/** @param {string} hash */
export function go(hash) {
  if (location.hash === hash) refresh();
  else location.hash = hash;
}
