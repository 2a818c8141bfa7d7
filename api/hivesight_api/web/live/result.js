// Giving a game its result, at the desk or at its table: by one tap, by its points, or by a photo.
import { button, closeDialog, dialogCloser, field, form, h, showDialog } from "../dom.js";
import { ask } from "../server.js";
import { nameOf, runningTotals } from "./event.js";
import { piece } from "./parts.js";
import { inEnglishOr, joined, phrase, t } from "./words.js";

/** One game of a pairing as it was on the screen. The server refuses a change if it has moved on since. */
export class Report {
  /** @param {string} path of the pairing's routes @param {number} number of the game, from 0 */
  constructor(path, desk, pairing, number) {
    this.path = path;
    this.desk = desk;
    this.game = pairing.games[number];
    this.seen = { game: number, stamp: pairing.stamp };
    this.key = `${path} ${number}`;
    this.present = this.game.players.filter((player) => !this.game.absent.includes(player));
  }

  /** Shows the game as it is now, where nothing else does. */
  onStale = () => {};

  /** @returns {Promise<any>} */
  send(route, body, query = "") {
    return ask("POST", String(`${this.path}/${route}${query}`), body).catch((failure) => {
      if (failure.code === "stale") this.onStale();
      throw failure;
    });
  }

  async give(result) {
    const close = dialogCloser();
    await this.send("result", { ...this.seen, ...result });
    close();
  }

  takeBack = () => this.give({ winners: [] });

  /** A button for each player who may have won, and one for a draw. */
  buttons() {
    const { desk, game, present } = this;
    const best = game.scores && Math.max(...game.scores);
    const won = game.scores ? game.players.filter((_, side) => game.scores[side] === best) : [];
    const choice = (label, winners, attributes) =>
      button(label, () => this.give({ winners }), {
        "aria-pressed": String(String(winners) === String(won)),
        "data-key": `${this.key} ${winners}`,
        ...attributes,
      });
    const wins = present.map((player) => {
      const colour = desk.colours[game.players.indexOf(player)];
      const label = t("live.wins", { name: desk.players[player].name });
      return choice([colour && piece(colour), nameOf(desk, player)], [player], { "aria-label": label, class: "name" });
    });
    const draw = choice(t("live.draw"), present, { class: "draw" });
    return h("div", { class: "outcomes" }, wins.length === 2 ? [wins[0], draw, wins[1]] : [wins, draw]);
  }

  askPoints() {
    const { desk, game } = this;
    const known = game.totals ?? runningTotals(game);
    const input = (player, side) =>
      game.absent.includes(player)
        ? h("input", { type: "hidden", name: "total", value: 0 })
        : field(
            nameOf(desk, player),
            h("input", {
              name: "total",
              type: "number",
              step: 1,
              required: true,
              value: known?.some(Boolean) && known[side],
            }),
          );
    showDialog(
      t("desk.enterPoints"),
      form(
        (data) => this.give({ totals: data.getAll("total").map(Number) }),
        desk.game_rounds > 1 && h("p", { class: "faint" }, t("desk.overRounds", { n: desk.game_rounds })),
        h("div", { class: "fields" }, game.players.map(input)),
        h("button", { class: "main" }, t("live.save")),
      ),
    );
  }

  /** What was read is always shown, so that a misreading never passes unseen. */
  async photograph(file, player) {
    const query = new URLSearchParams({ game: String(this.seen.game), stamp: this.seen.stamp });
    if (player !== undefined) query.set("player", player);
    const waiting = h("progress", { "aria-label": t("reading") });
    showDialog(t("desk.photo"), waiting);
    const read = await this.send("photo", file, `?${query}`).finally(() => waiting.remove());
    const { desk, game } = this;
    const totals = game.players.map((each, side) => [nameOf(desk, each), ` ${read.totals[side]}`]);
    const verdict =
      read.winners.length > 1
        ? t("live.draw")
        : read.winners.length > 0 && phrase("live.wins", nameOf(desk, read.winners[0]));
    const undo = async () => {
      await this.send("undo", { game: this.seen.game, version: read.version });
      closeDialog();
    };
    showDialog(
      t("desk.photoRead"),
      desk.scored && h("p", { class: "latest" }, joined(totals, " · ")),
      verdict
        ? h("p", { class: "winner" }, verdict)
        : h("p", {}, t(desk.game_rounds > 1 ? "desk.moreCombs" : "desk.noResultInPhoto")),
      read.check && h("p", { class: "bad", role: "alert" }, t(`desk.check.${read.check}`)),
      read.doubts.length > 0 &&
        h("p", { class: "bad", role: "alert" }, inEnglishOr(read.doubts.join(" "), "live.doubt")),
      h(
        "div",
        { class: "row even" },
        button(t("desk.takeBack"), undo),
        button(t("desk.keep"), closeDialog, { class: "main" }),
      ),
    );
  }

  /** In a game of several rounds, a photo is of one player's comb. */
  photoButtons() {
    const picker = (label, player) => {
      const onchange = () =>
        input.files?.[0] && this.photograph(input.files[0], player).finally(() => input.form?.reset());
      const input = h("input", { type: "file", accept: "image/*,.heic,.heif", hidden: true, onchange });
      return h(
        "form",
        { class: "picker" },
        button(label, () => input.click()),
        input,
      );
    };
    if (this.desk.game_rounds === 1) return picker(t("desk.photo"), undefined);
    return this.present.map((player) =>
      picker(h("span", {}, phrase("desk.photoOf", nameOf(this.desk, player))), player),
    );
  }

  otherWays() {
    const points = this.desk.scored && button(t("desk.enterPoints"), () => this.askPoints());
    return h("div", { class: "row even" }, points, !this.game.scores && this.photoButtons());
  }
}
