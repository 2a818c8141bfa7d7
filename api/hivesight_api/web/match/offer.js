// Putting a photo into a match.
/** @import { Schemas } from "../api.d.ts" */
/** @import { PhotoView } from "../photo/view.js" */
/** @import { Session } from "./session.js" */
import { announce, button, h, linkButton } from "../dom.js";
import { Failure } from "../failure.js";
import { buttonRow, note } from "../page/parts.js";
import { may } from "../page/rights.js";
import { t } from "../words.js";
import { matchesToJoin } from "./current.js";
import { moveLine } from "./moves.js";
import { latestText, partOf, standingText } from "./names.js";
import { keepScore } from "./setup.js";
import { connectionNote, termsText } from "./status.js";

/** One photo's place in one match. */
export class Offer {
  /** The photo showed no move, only how play stands, and the match has taken that. */
  noted = false;
  /** @type {string | null} why the match would not take it */
  refusal = null;

  /** @param {PhotoView} view @param {Session} session @param {Record<string, any>} wish what was said about it so far */
  constructor(view, session, wish) {
    this.view = view;
    this.session = session;
    this.wish = wish;
  }

  get match() {
    return this.session.match;
  }

  /** The moves that came from this photo, and count. */
  get moves() {
    return this.match.moves.filter((move) => move.reading === this.view.reading.id && !move.taken_back);
  }

  /** @param {Omit<Schemas["NewPhoto"], "reading">} [shot] what the photo alone cannot tell */
  async enter(shot) {
    await this.session.write("photos", { reading: this.view.reading.id, ...shot });
    Object.assign(this, { noted: !this.moves.length, refusal: null });
    announce(latestText(this.match));
    this.view.set();
  }

  /** The game's questions, or null if it has none. */
  #questions() {
    return partOf(this.match).offer?.(this.view, this) ?? null;
  }

  /** A refusal stays in the card, beside the picture that it is about. */
  async enterUnasked() {
    if (this.moves.length || this.#questions()) return;
    await this.enter().catch((failure) => {
      if (!(failure instanceof Failure)) throw failure;
      this.refusal = failure.message;
      this.view.set();
    });
  }

  card() {
    const { match, moves, noted, refusal, session, view } = this;
    const enter = button(t("addToMatch"), () => this.enter(), { class: "main", "data-key": "enter" });
    const open = !noted && moves.length < view.reading.boards.length;
    return h(
      "section",
      { class: "card offer" },
      connectionNote(session),
      moves.length > 0 && [
        h("h2", {}, `✓ ${t("inMatch")}`),
        h(
          "ul",
          {},
          moves.map((move) => moveLine(session, move)),
        ),
      ],
      noted && h("h2", {}, `✓ ${t("positionNoted")}`),
      open && [refusal && h("p", { class: "bad", role: "alert" }, refusal), this.#questions() ?? enter],
      (!open || moves.length > 0) && [
        h("p", {}, standingText(match)),
        buttonRow(linkButton(t("backToMatch"), `#match/${match.id}`, { class: "button main", "data-key": "back" })),
      ],
      open && note(termsText(match)),
    );
  }
}

/** For a photo that is in no match: starting one with it, or adding it to one under way. */
export function waysIntoMatches(/** @type {PhotoView} */ view, /** @type {AbortSignal} */ signal) {
  const { game, id } = view.reading;
  return h(
    "div",
    { class: "stack" },
    may.browse &&
      button(t("keepScore"), () => keepScore({ reading: view.reading }), { class: "main", "data-key": "keep" }),
    matchesToJoin(signal, { only: (match) => match.game === game, title: t("addToMatch"), ending: `/${id}?new` }),
  );
}
