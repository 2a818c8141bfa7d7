// The read-only pages: every table for a screen in the hall, and one table for OBS.
import { h, redraw } from "../dom.js";
import { t } from "./words.js";
import { subscribe } from "./feed.js";
import { gameName, map, moveText, outcome, pairingText, roundText, scores, standing, standingsTable } from "./parts.js";

function latest(game) {
  const last = standing(game).at(-1);
  if (game.finished) return h("p", { class: "winner" }, outcome(game));
  const wrong = last?.violations.length > 0;
  return h("p", { class: wrong ? "latest bad" : "latest" }, last ? moveText(game, last) : t("live.noMoves"), wrong && ` · ${t("live.illegal")}`);
}

const tableCard = ({ name, game }) =>
  h("section", { class: "card" },
    h("div", { class: "row ends" }, h("h2", {}, name), h("p", { class: "faint" }, gameName(game))), scores(game), map(game), latest(game));

const tournamentCard = (tournament) =>
  h("section", { class: "card wide" }, h("h2", {}, roundText(tournament)),
    h("ul", {}, tournament.games.filter((game) => game.round === tournament.round).map((game) => h("li", {}, pairingText(game)))),
    standingsTable(tournament));

export function spectatorPage(main) {
  subscribe("live", ({ tables, tournament }) =>
    redraw(main, h("div", { class: "hall" }, tables.map(tableCard), !tables.length && h("p", {}, t("live.noTables")), tournament && tournamentCard(tournament))));
}

/** `?table=` takes a table's name, or its number from 1. */
export function overlayPage(main) {
  const wanted = new URLSearchParams(location.search).get("table") ?? "1";
  subscribe("live", ({ tables }) => {
    const table = tables.find(({ name }) => name.toLowerCase() === wanted.toLowerCase()) ?? tables[wanted - 1];
    redraw(main, h("div", { class: "banner" }, table ? [scores(table.game), latest(table.game)] : t("live.noTables")));
  });
}
