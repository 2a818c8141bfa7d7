// The referee's card for each camera: its picture, its game and its alerts.
import { showSetup, troubleText } from "../../camera/setup.js";
import { button, closeDialog, confirmFirst, field, form, h, redraw, showDialog, tick } from "../../dom.js";
import { address, ask } from "../../server.js";
import { editMove, frameOf, showGame } from "../corrections.js";
import { cameras, hall, kept } from "../hall.js";
import {
  cameraName,
  clockMinutes,
  gameName,
  moveText,
  outcome,
  playerName,
  reasons,
  scores,
  standing,
} from "../parts.js";
import { phrase, t } from "../words.js";
import { gameFields } from "./game-fields.js";
import { clockRow } from "./pairing.js";

const PICTURE_MS = 1000;
const pictures = new Map(); // kept over redraws, so that they do not flicker

function picture(table) {
  const onload = ({ target }) => Object.assign(target, { hidden: false });
  if (!pictures.has(table.id))
    pictures.set(table.id, h("img", { class: "frame", alt: t("live.frame"), hidden: true, onload }));
  const image = pictures.get(table.id);
  image.dataset.status = table.status;
  return image;
}

setInterval(() => {
  for (const [id, image] of pictures) {
    const wanted = image.dataset.status === "live" || (image.dataset.status === "ended" && image.hidden);
    if (wanted && image.isConnected && image.complete && !document.hidden)
      image.src = address(`tables/${id}/frame?at=${Date.now()}`);
  }
}, PICTURE_MS);

export async function addPhoneTable() {
  const game = gameFields([...(await ask("GET", "hall/games")), { game: "honeycombs", mode: "puzzle" }]);
  const create = async (data) => {
    const players = Number(data.get("players")) || null;
    const fields = { ...game.rules(data), name: data.get("name"), players, tournament_rules: data.has("strict") };
    await showSetup(await ask("POST", "tables", fields));
  };
  showDialog(
    t("live.addPhone"),
    form(
      create,
      field(t("live.name"), h("input", { name: "name", maxlength: 60, required: true, dir: "auto" })),
      h(
        "div",
        { class: "fields" },
        game.choice,
        field(t("desk.table_size"), h("input", { name: "players", type: "number", min: 1, max: 6 })),
      ),
      game.own,
      tick(t("live.tournamentRules"), { name: "strict" }),
      h("button", { class: "main" }, t("create")),
    ),
  );
}

function renumber(table) {
  const save = async (data) => {
    await ask("PUT", `tables/${table.id}/number`, { number: Number(data.get("number")) });
    closeDialog();
  };
  showDialog(
    cameraName(table),
    form(
      save,
      field(
        t("live.filmsTable"),
        h("input", { name: "number", type: "number", min: 1, max: 9999, value: table.number, required: true }),
      ),
      h("button", { class: "main" }, t("live.save")),
    ),
  );
}

const alertCard = (game, move) =>
  h(
    "li",
    { class: "card doubts", role: "alert" },
    h("h3", {}, moveText(game, move)),
    reasons(move).map((reason) => h("p", {}, reason)),
    frameOf(game, move),
    h(
      "div",
      { class: "row even" },
      button(t("live.correct"), () => editMove(game.id, move.id), { "data-key": `correct ${game.id} ${move.id}` }),
      button(
        t("live.dismiss"),
        () => ask("PATCH", `matches/${game.id}/entries/${move.id}`, /** @type {any} */ ({ seen: true })),
        { "data-key": `dismiss ${game.id} ${move.id}` },
      ),
    ),
  );

function tableCard(table) {
  const { game, id, status } = table;
  const last = standing(game).at(-1);
  // It names the game that was on the screen, so that a second phone cannot end the next one unseen.
  const next = () => ask("POST", `tables/${id}/next?game=${game.id}`);
  const askNext = () =>
    game.finished || !game.moves.length ? next() : confirmFirst(t("live.reallyEnd"), t("live.end"), next);
  const remove = () =>
    confirmFirst(phrase("live.reallyRemove", table.name), t("delete"), () => ask("DELETE", `tables/${id}`));
  const names = game.totals.map((_, player) => playerName(game, player));
  return h(
    "section",
    { class: "card", "data-key": `camera ${id}` },
    h(
      "div",
      { class: "row ends" },
      h("h2", {}, cameraName(table)),
      h("p", { class: status === "dead" ? "bad" : "good" }, t(`live.status.${status}`)),
    ),
    h(
      "p",
      { class: "faint" },
      `${gameName(game)} · ${game.tournament ? t("round", { n: game.round }) : t("live.friendly")} · ${table.source}`,
    ),
    scores(game),
    picture(table),
    table.trouble && h("p", { class: "bad", role: "alert" }, troubleText(table)),
    game.joined && h("p", { class: "faint" }, t("live.joined")),
    game.finished
      ? [h("p", { class: "winner" }, outcome(game)), h("p", { class: "faint" }, t("live.clearIt"))]
      : h("p", {}, last ? moveText(game, last) : t("live.noMoves")),
    !game.finished &&
      !game.tiles &&
      (clockMinutes(game) || !game.tournament || null) &&
      clockRow(game.id, names, clockMinutes(game), { faces: false }),
    h(
      "ul",
      { class: "stack" },
      game.moves
        .filter((move) => game.alerts.includes(move.id))
        .reverse()
        .map((move) => alertCard(game, move)),
    ),
    h(
      "div",
      { class: "row even" },
      button(t("live.moves"), () => showGame(game.id), { "data-key": `moves ${id}` }),
      button(t("live.next"), askNext, { "data-key": `next ${id}` }),
      button(t("live.aim"), () => showSetup(table), { class: "quiet" }),
      button(t("live.number"), () => renumber(table), { class: "quiet" }),
      table.source === "phone" && button(t("delete"), remove, { class: "quiet" }),
    ),
  );
}

/** Only a card whose camera has changed is built anew. @param {Element} parent */
export function cameraCards(parent) {
  const cards = cameras().map((table) =>
    kept(`camera ${table.id}`, [table, hall.clocks[table.game.id ?? ""], clockMinutes(table.game)], () =>
      tableCard(table),
    ),
  );
  if (cards.length !== parent.childElementCount || cards.some((card, at) => card !== parent.children[at]))
    redraw(parent, cards);
}
