// One match, at one of its moves.
/** @import { Match } from "./moves.js" */
import { button, guarded, h, linkButton, redraw } from "../dom.js";
import { matchDownloads } from "../records/downloads.js";
import { hintText } from "../records/forms.js";
import { t } from "../records/words.js";
import { ask, pageAddress } from "../server.js";
import { figure } from "../words.js";
import { caption, isWritten, moveList, numberOf, outcome, playerName, reasons, titleOf } from "./moves.js";
import { boards, frame } from "./stage.js";

const PACE_MS = 1200;
const KEYS = new Map(Object.entries({ ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }));

export class Replay {
  /** @param {Match} match @param {string | null} opening the id of the move to open at, or "start". Else the last. */
  constructor(match, opening) {
    this.match = match;
    /** How many of the match's moves are behind. */
    this.step =
      opening === "start" ? 0 : match.moves.findIndex(({ id }) => String(id) === opening) + 1 || match.moves.length;
    /** @type {Map<number, Promise<Match>>} */
    this.earlier = new Map();
    this.hint = /** @type {any} */ (null);
    this.timer = 0;
    this.drawing = 0;
    this.head = h("div", { class: "row ends" });
    this.stage = h("div", { class: "stage" });
    this.controls = h("div", { class: "row even steps" });
    this.slider = h("input", {
      type: "range",
      min: 0,
      "aria-label": t("replay.moves"),
      oninput: () => this.go(this.slider.valueAsNumber),
    });
    this.said = h("div", { class: "stack", "aria-live": "polite" });
    this.list = h("ol", { "aria-label": t("replay.moves") });
    this.extras = h("div", { class: "stack" });
    const left = h("div", { class: "stack" }, this.stage, this.controls, this.slider, this.said);
    const right = h(
      "div",
      { class: "stack" },
      h("section", { class: "card" }, h("h3", {}, t("replay.moves")), this.list),
      this.extras,
    );
    this.element = h("div", { class: "replay" }, this.head, left, right);
    addEventListener(
      "keydown",
      guarded((event) => this.pressed(event)),
    );
    this.drawMatch();
  }

  /** @param {KeyboardEvent} event */
  pressed(event) {
    const by = KEYS.get(event.key);
    if (!by || event.altKey || event.metaKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    return this.go(this.step + by);
  }

  /** Whoever is at the last move follows the game as it goes on. @param {Match} match */
  update(match) {
    if (match.version === this.match.version) return;
    const [atEnd, shown] = [this.step === this.match.moves.length, this.match.moves[this.step - 1]?.id];
    const kept = match.moves.findIndex(({ id }) => id === shown) + 1 || Math.min(this.step, match.moves.length);
    Object.assign(this, { match, step: atEnd ? match.moves.length : kept, earlier: new Map(), hint: null });
    this.drawMatch();
    return this.draw();
  }

  /** @param {number} step */
  go(step, playing = false) {
    clearTimeout(this.timer);
    this.step = Math.min(Math.max(step, 0), this.match.moves.length);
    this.hint = null;
    const more = playing && this.step < this.match.moves.length;
    this.timer = more
      ? setTimeout(
          guarded(() => this.go(this.step + 1, true)),
          PACE_MS,
        )
      : 0;
    guarded(() => this.draw())();
  }

  /** The match as it stood after so many moves. A pass has no entry to stop before. @param {number} step */
  after(step) {
    const next = this.match.moves.slice(step).find(({ id }) => id >= 0);
    if (!next) return Promise.resolve(this.match);
    const asked = this.earlier.get(next.id) ?? ask("GET", `matches/${this.match.id}?before=${next.id}`);
    this.earlier.set(next.id, asked);
    asked.catch(() => this.earlier.delete(next.id));
    return asked;
  }

  async advise() {
    const { match, step } = this;
    this.go(step);
    const hint = await ask("GET", `matches/${match.id}/best-move?after=${numberOf(match, step)}`);
    if (this.match !== match || this.step !== step) return;
    this.hint = hint;
    await this.draw();
  }

  drawMatch() {
    const { match } = this;
    document.title = `${t("replay.title")}: ${titleOf(match)}`;
    redraw(this.head, h("h2", {}, titleOf(match)), outcome(match) && h("b", {}, outcome(match)));
    redraw(this.list, match.moves.length ? moveList(match, (step) => this.go(step)) : h("li", {}, t("replay.noMoves")));
    const correct = linkButton(t("replay.correct"), pageAddress(`?match=${match.id}`));
    redraw(this.extras, matchDownloads(match, { replay: false }), correct);
    this.slider.max = String(match.moves.length);
  }

  drawControls() {
    const { step, timer, list } = this;
    const last = this.match.moves.length;
    const control = (name, mark, act) =>
      button(mark, act, {
        "aria-label": t(`replay.${name}`),
        title: t(`replay.${name}`),
        "data-key": mark === "❚❚" ? "play" : name,
      });
    redraw(
      this.controls,
      control("first", "⇤", () => this.go(0)),
      control("back", "←", () => this.go(this.step - 1)),
      timer
        ? control("pause", "❚❚", () => this.go(this.step))
        : control("play", "▶\uFE0E", () => this.go(step === last ? 0 : step + 1, true)),
      control("next", "→", () => this.go(this.step + 1)),
      control("last", "⇥", () => this.go(last)),
    );
    this.slider.value = String(step);
    for (const [at, line] of [...list.querySelectorAll("button")].entries()) {
      line.setAttribute("aria-current", at + 1 === step ? "step" : "false");
      const hidden =
        line.offsetTop < list.scrollTop || line.offsetTop + line.offsetHeight > list.scrollTop + list.clientHeight;
      if (at + 1 === Math.max(step, 1) && hidden) list.scrollTop = line.offsetTop - list.clientHeight / 2;
    }
  }

  async draw() {
    const { match, step, hint } = this;
    const [mine, move] = [++this.drawing, match.moves[step - 1]];
    this.drawControls();
    const then = await this.after(step);
    const drawn = await boards(match, then, move, hint?.move);
    if (mine !== this.drawing) return;
    redraw(this.stage, drawn, frame(match, move));
    const total = (_, player) =>
      h("span", {}, `${playerName(match, player)} `, h("b", {}, figure(then.totals[player] ?? 0)));
    const hints = isWritten(match) && (match.finished || !match.tournament) && then.details.status === "in-progress";
    const place = t("replay.at", { n: numberOf(match, step), of: numberOf(match, match.moves.length) });
    redraw(
      this.said,
      h("p", {}, h("b", {}, move ? place : t("replay.start")), move && ` · ${caption(match, move)}`),
      move && reasons(move),
      !isWritten(match) && h("p", { class: "standing" }, match.totals.map(total)),
      hints &&
        h(
          "div",
          { class: "row" },
          button(t("hint.ask"), () => this.advise(), { "data-key": "hint" }),
          hint && h("b", {}, hintText(hint)),
        ),
    );
    const here = new URL(location.href);
    here.searchParams.set("move", String(move?.id ?? "start"));
    history.replaceState(null, "", here);
    this.after(step + 1).catch(() => null);
  }
}
