// One match as this phone sees it: kept up to date by the server's feed, and changed only from what was seen.
/** @import { Schemas } from "../api.d.ts" */
import { dialogCloser, h, showDialog } from "../dom.js";
import { Failure } from "../failure.js";
import { subscribe } from "../feed.js";
import { choose, refresh } from "../page/state.js";
import { ask } from "../server.js";

/** @typedef {Omit<Schemas["MatchView"], "details" | "choices"> & { details: any, choices: any }} Match */

/** @type {Session | null} */
let shown = null;

/** The match that is on the screen, which every photo taken now belongs to. */
export const shownMatch = () => shown?.match ?? null;

/** What a match's photos are read by, beside its game. @param {Match} match */
export const photoOptions = ({ photo_options: { game: _, ...options } }) => options;

export class Session {
  /** @type {Record<string, any>} a game's own state on this phone, such as a tile that is being aimed */
  local = {};
  connected = true;
  /** Draws the screen again. */
  draw = () => {};
  /** @type {{ describe: (match: Match) => string, seen: string, mark: Element } | null} */
  #basis = null;

  /** @param {Match} match */
  constructor(match) {
    this.match = match;
  }

  /** An answer may be overtaken by the feed. @param {Match} match */
  show(match) {
    if (match.version < this.match.version || JSON.stringify(match) === JSON.stringify(this.match)) return;
    this.match = match;
    this.draw();
  }

  /**
   * Opens a dialog, which hides the match. `describe` words the part of it that the dialog acts on. If another phone
   * changes that part, saving is refused once, with the new words. Other changes hold nobody up.
   * @param {(match: Match) => string} describe
   */
  dialog(title, describe, ...children) {
    this.#basis = { describe, seen: describe(this.match), mark: h("span", { hidden: true }) };
    showDialog(title, children, this.#basis.mark);
  }

  /** @param {(version: number) => Promise<Match>} send @returns {Promise<Match>} */
  async #write(send) {
    const basis = this.#basis?.mark.closest("dialog[open]") && this.#basis;
    if (basis && basis.seen !== basis.describe(this.match)) {
      basis.seen = basis.describe(this.match);
      throw new Failure({ code: "stale", reason: "changed-to", values: { now: basis.seen } });
    }
    const [{ version }, close] = [this.match, dialogCloser()];
    try {
      this.show(await send(version));
    } catch (failure) {
      if (failure.code !== "stale") throw failure;
      this.show(failure.answer.error.match);
      if (basis && this.match.version > version) return this.#write(send);
      throw failure;
    }
    close();
    return this.match;
  }

  /** A move in its game's form. @param {number} [before] the id of the move that it is inserted before */
  enter(move, before) {
    const place = before === undefined ? "" : `&before=${before}`;
    return this.#write((version) => ask("POST", `matches/${this.match.id}/moves?version=${version}${place}`, move));
  }

  /** @param {number} id of a move, of added points or of the ending @param {Schemas["Correction"]} changes */
  edit(id, changes) {
    return this.#write((version) => ask("PATCH", `matches/${this.match.id}/entries/${id}?version=${version}`, changes));
  }

  /** @param {Schemas["SetupChange"]} changes */
  change(changes) {
    return this.#write((version) => ask("PATCH", `matches/${this.match.id}?version=${version}`, changes));
  }

  /** @param {"photos" | "adjustments" | "end" | "undo" | "redo"} action @param {any} [body] */
  write(action, body) {
    return this.#write((version) => ask("POST", String(`matches/${this.match.id}/${action}?version=${version}`), body));
  }
}

/** Puts this phone on a match, and follows it until `signal` is aborted. @param {string} id @param {AbortSignal} signal */
export async function openSession(id, signal) {
  const match = await ask("GET", `matches/${id}`).catch((failure) => {
    if (failure.code === "not-found") choose({ match: null });
    throw failure;
  });
  const session = new Session(match);
  if (signal.aborted) return session;
  choose({ match: match.id, game: match.game });
  shown = session;
  const onMessage = (message) => {
    if (!message.error) session.show(message);
    else if (message.error.code === "not-found") refresh();
  };
  const stop = subscribe(`matches/${id}/feed`, onMessage, (connected) => {
    if (connected !== session.connected) Object.assign(session, { connected }).draw();
  });
  signal.addEventListener("abort", () => {
    stop();
    shown = null;
  });
  return session;
}
