// The referee's dialogs for one game.
import { button, closeDialog, field, form, h, select, showDialog } from "../dom.js";
import { ask } from "../server.js";
import { t } from "./words.js";
import { moveText, outcome, playerName, reasons, scores } from "./parts.js";

const players = (game) => game.totals.map((_, player) => [String(player), playerName(game, player)]);
const number = (name, value) => h("input", { name, type: "number", step: 1, required: true, value });
export const changeMove = (game, move, changes) => ask("PATCH", `games/${game.id}/moves/${move.id}`, changes).then(closeDialog);
export const frameOf = (game, move) =>
  h("img", { class: "frame", src: `/v1/games/${game.id}/moves/${move.id}/frame`, alt: t("live.frame"), onerror: ({ target }) => target.remove() });

export function editMove(game, move) {
  const powers = ["none", "double", "steal", "extra", "wild"].map((power) => [power, t(`power.${power.replace("none", "null")}`)]);
  const shown = { player: String(move.player), points: String(move.points), power: move.power ?? "none", uhp: move.uhp };
  const fields = move.uhp ? [field(t("live.uhp"), h("input", { name: "uhp", value: move.uhp, required: true, autocapitalize: "none" }))] : [
    field(t("live.whose"), select(players(game), shown.player, { name: "player" })),
    field(t("live.column.points"), number("points", move.points)),
    "power" in move && field(t("live.power"), select(powers, shown.power, { name: "power" })),
  ];
  const save = (data) => {
    const changed = [...data].filter(([name, value]) => value !== shown[name]);
    const typed = changed.map(([name, value]) => [name, name === "player" || name === "points" ? Number(value) : value]);
    return changeMove(game, move, { ...Object.fromEntries(typed), seen: true });
  };
  showDialog(moveText(game, move), frameOf(game, move), reasons(move).map((reason) => h("p", { class: "bad" }, reason)),
    form(save, h("div", { class: "fields" }, fields),
      h("div", { class: "row even" }, h("button", { class: "main" }, t("live.save")),
        button(t(move.taken_back ? "live.restore" : "live.strike"), () => changeMove(game, move, { struck: !move.taken_back })))));
}

export async function showGame(id) {
  const game = await ask("GET", `games/${id}`);
  const again = () => showGame(id);
  const adjust = (data) => ask("POST", `games/${id}/adjustments`, { player: Number(data.get("player")), points: Number(data.get("points")) }).then(again);
  const results = [["[]", t("live.asItStands")], ...players(game).map(([player, name]) => [`[${player}]`, t("live.wins", { name })]),
    [JSON.stringify(game.totals.map((_, player) => player)), t("live.draw")]];
  const end = (data) => ask("POST", `games/${id}/end`, { winners: JSON.parse(data.get("winners")) }).then(closeDialog);
  const line = (move, at) => h("li", {}, button(`${at + 1}. ${moveText(game, move)}`, () => editMove(game, move),
    { class: move.violations.length ? "line bad" : "line", disabled: move.id < 0 }));
  showDialog(game.table ?? t("live.waiting"), scores(game), game.finished && h("p", { class: "winner" }, outcome(game)),
    h("ul", { class: "moves" }, game.moves.map(line).reverse()),
    game.uhp && field(t("live.uhpGame"), h("input", { readonly: true, value: game.uhp, onfocus: ({ target }) => target.select() })),
    game.game !== "hive" && form(adjust, h("div", { class: "fields" },
      field(t("live.whose"), select(players(game), "0", { name: "player" })), field(t("live.column.points"), number("points")), h("button", {}, t("live.addPoints")))),
    form(end, h("div", { class: "fields" }, field(t("live.result"), select(results, "[]", { name: "winners" })), h("button", {}, t("live.end")))));
}
