// The referee's page: every table with its picture, its score and its alerts.
import { button, h, redraw } from "../dom.js";
import { ask } from "../server.js";
import { t } from "./words.js";
import { changeMove, editMove, frameOf, showGame } from "./corrections.js";
import { subscribe } from "./feed.js";
import { toolbar, tournamentCard } from "./organise.js";
import { gameName, moveText, outcome, reasons, scores, standing } from "./parts.js";

const pictures = new Map(); // kept over redraws, so that they do not flicker

function picture(table) {
  if (!pictures.has(table.id)) pictures.set(table.id, h("img", { class: "frame", alt: t("live.frame"), hidden: true, onload: ({ target }) => (target.hidden = false) }));
  const image = pictures.get(table.id);
  image.dataset.status = table.status;
  return image;
}

function refreshPictures() {
  for (const [id, image] of pictures) {
    const wanted = image.dataset.status === "live" || (image.dataset.status === "ended" && image.hidden);
    if (wanted && image.isConnected && image.complete && !document.hidden) image.src = `/v1/tables/${id}/frame?at=${Date.now()}`;
  }
}

const alertCard = (game, move) =>
  h("li", { class: "card doubts", role: "alert" }, h("h3", {}, moveText(game, move)), reasons(move).map((reason) => h("p", {}, reason)), frameOf(game, move),
    h("div", { class: "row even" },
      button(t("live.correct"), () => editMove(game, move), { "data-key": `correct ${game.id} ${move.id}` }),
      button(t("live.dismiss"), () => changeMove(game, move, { seen: true }), { "data-key": `dismiss ${game.id} ${move.id}` })));

function tableCard(table) {
  const { game, id, status } = table;
  const last = standing(game).at(-1);
  const next = () => (game.finished || !game.moves.length || confirm(t("live.reallyEnd"))) && ask("POST", `tables/${id}/next`);
  return h("section", { class: "card" },
    h("div", { class: "row ends" }, h("h2", {}, table.name), h("p", { class: status === "dead" ? "bad" : "good" }, t(`live.status.${status}`))),
    h("p", { class: "faint" }, `${gameName(game)} · ${table.source}`),
    scores(game), picture(table),
    table.trouble && h("p", { class: "bad", role: "alert" }, table.trouble),
    game.joined && h("p", { class: "faint" }, t("live.joined")),
    game.finished ? h("p", { class: "winner" }, outcome(game)) : h("p", {}, last ? moveText(game, last) : t("live.noMoves")),
    h("ul", { class: "stack" }, game.moves.filter((move) => game.alerts.includes(move.id)).reverse().map((move) => alertCard(game, move))),
    h("div", { class: "row even" },
      button(t("live.moves"), () => showGame(game.id), { "data-key": `moves ${id}` }),
      button(t("live.next"), next, { "data-key": `next ${id}` }),
      table.source === "phone" && button(t("delete"), () => confirm(t("reallyDelete")) && ask("DELETE", `tables/${id}`), { class: "quiet" })));
}

export function refereePage(main) {
  const drawn = new Map();
  // Only a card whose table has changed is built anew, so that a tap on another is never lost.
  const card = (key, value, build) => {
    if (drawn.get(key)?.text !== JSON.stringify(value)) drawn.set(key, { text: JSON.stringify(value), element: build(value) });
    return drawn.get(key).element;
  };
  const [tools, hall] = [toolbar(), h("div", { class: "hall" })];
  redraw(main, h("div", { class: "stack" }, tools, hall));
  subscribe("tables", ({ tables, tournament }) => {
    const cards = tables.length ? tables.map((table) => card(table.id, table, tableCard)) : [h("p", {}, t("live.noTables"))];
    if (tournament) cards.push(card("tournament", tournament, tournamentCard));
    if (cards.length !== hall.children.length) return redraw(hall, ...cards);
    const focused = document.activeElement.dataset.key;
    cards.forEach((each, at) => each === hall.children[at] || hall.children[at].replaceWith(each));
    [...hall.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused)?.focus({ preventScroll: true });
  });
  setInterval(refreshPictures, 1000);
}
