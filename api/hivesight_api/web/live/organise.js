// The referee's controls for the tournament, for phones' tables and for the other pages' links.
import { button, closeDialog, field, form, h, select, showDialog } from "../dom.js";
import { ask } from "../server.js";
import { t } from "./words.js";
import { showGame } from "./corrections.js";
import { gameName, pairingText, roundText, standingsTable } from "./parts.js";

const GAMES = [{ game: "honeycombs", mode: "big" }, { game: "honeycombs", mode: "worker-bee" }, { game: "hive" }, { game: "honeycombs", mode: "puzzle" }];
const gameField = (games) => field(t("game"), select(games.map((rules, at) => [String(at), gameName(rules)]), "0", { name: "game" }));

function newTournament() {
  const create = (data) => ask("POST", "tournaments", {
    ...GAMES[data.get("game")],
    name: data.get("name"),
    system: data.get("system"),
    players: data.get("players").split("\n").map((name) => name.trim()).filter(Boolean),
  }).then(closeDialog);
  showDialog(t("live.newTournament"), form(create,
    field(t("live.name"), h("input", { name: "name", maxlength: 100 })),
    field(t("live.players"), h("textarea", { name: "players", rows: 6, required: true })),
    h("div", { class: "fields" }, gameField(GAMES.slice(0, -1)),
      field(t("live.system"), select(["round-robin", "swiss"].map((system) => [system, t(`live.${system}`)]), "round-robin", { name: "system" }))),
    h("button", { class: "main" }, t("create"))));
}

function newPhoneTable() {
  const create = (data) => ask("POST", "tables", { ...GAMES[data.get("game")], name: data.get("name") }).then(() => showLink("camera"));
  showDialog(t("live.addPhone"), form(create,
    field(t("live.name"), h("input", { name: "name", maxlength: 60, required: true })), gameField(GAMES), h("button", { class: "main" }, t("create"))));
}

async function showLink(page) {
  const link = (await ask("GET", "links"))[page];
  showDialog(t(`live.page.${page}`), h("p", {}, t(`live.about.${page}`)),
    page !== "overlay" && h("img", { class: "code", src: `/v1/links/${page}`, alt: t("live.code") }), h("a", { href: link, target: "_blank" }, link));
}

export const toolbar = () => h("div", { class: "row" },
  button(t("live.newTournament"), newTournament, { "data-key": "tournament" }), button(t("live.addPhone"), newPhoneTable, { "data-key": "phone" }),
  ["live", "overlay", "camera"].map((page) => button(t(`live.page.${page}`), () => showLink(page), { class: "quiet", "data-key": page })));

export function tournamentCard(tournament) {
  const path = `tournaments/${tournament.id}`;
  const games = (list) => h("ul", {}, list.map((game) => h("li", {}, button(pairingText(game), () => showGame(game.id), { class: "line", "data-key": game.id }))));
  const [now, earlier] = [true, false].map((current) => tournament.games.filter((game) => (game.round === tournament.round) === current));
  const canPair = tournament.round_is_over && tournament.round < tournament.rounds;
  return h("section", { class: "card wide" },
    h("div", { class: "row ends" }, h("h2", {}, roundText(tournament)),
      canPair && button(t("live.pair", { n: tournament.round + 1 }), () => ask("POST", `${path}/rounds`), { class: "main", "data-key": "pair" })),
    games(now), standingsTable(tournament),
    earlier.length > 0 && h("details", { "data-key": "earlier" }, h("summary", {}, t("live.earlier")), games(earlier)),
    h("div", { class: "row" }, ["standings", "games"].map((file) => h("a", { class: "button", href: `/v1/${path}/${file}.csv`, download: "" }, t(`live.csv.${file}`))),
      button(t("delete"), () => confirm(t("reallyDelete")) && ask("DELETE", path), { class: "quiet", "data-key": "delete" })));
}
