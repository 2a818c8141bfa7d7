// A match of BeeRush: its strokes from photos or by tap, and the phones as its deck if the players have none.
/** @import { Match, Session } from "../match/session.js" */
import { button, field, h, linkButton, select, tick } from "../dom.js";
import { nameOf, sideOptions } from "../match/names.js";
import { buttonRow, card, note } from "../page/parts.js";
import { swatch } from "../photo/marks.js";
import { spots } from "../photo/picture.js";
import { address } from "../server.js";
import { editionFields, editionFrom } from "./edition.js";
import { colourOf, hexagon } from "./hexes.js";
import { edgeKey, edgesOf, rushBoard } from "./rush-board.js";
import { cardActions, cardText, showLook } from "./rush-cards.js";
import { holds, seatsCard } from "./seats.js";
import { t } from "./words.js";

const MOST_HINTS = 150; // with more edges than this to choose from, any will do

/** A tap chooses an edge or a cell, and the button below confirms it, since they are small on a phone. */
function tappedBoard(/** @type {Session} */ session, player, offered, hints) {
  const { match, local } = session;
  if (local.version !== match.version) Object.assign(local, { version: match.version, chosen: null });
  const choose = (chosen) => {
    local.chosen = chosen;
    session.draw();
  };
  const describe = ({ edge, cell }) =>
    edge ? t("edgeName", { first: edge[0], second: edge[1] }) : t("plainCell", { cell });
  const { edge, cell, player: drawnBy } = local.chosen ?? {};
  const action = cell ? "sign" : edge && drawnBy !== null ? "erase" : "draw";
  const confirm = () => session.enter({ action, player, edge, cell });
  return [
    rushBoard(match, hints, local.chosen, spots(offered, describe, choose, "edge")),
    offered.length > 0 &&
      button(t(`do.${action}`), confirm, { class: "main", disabled: !local.chosen, "data-key": "confirm" }),
  ];
}

/** With a real deck, anyone may draw, erase or sign at any time. @param {Session} session */
function strokesPanel(session) {
  const { match, local } = session;
  const set = (changes) => {
    Object.assign(local, changes);
    session.draw();
  };
  const player = local.pen ?? 0;
  const pen = ([each, name]) =>
    button([swatch(colourOf(match, each)), name], () => set({ pen: each }), {
      "aria-pressed": each === player,
      "data-key": `pen-${each}`,
    });
  const closed = match.board.filter(({ strokes, player: signer }) => signer === null && !strokes?.includes(null));
  const signing = local.signing && closed.length > 0;
  const offered = signing ? closed.map(({ cell }) => hexagon(cell)) : [...edgesOf(match).values()];
  const onchange = () => set({ signing: !signing, chosen: null });
  return card(
    null,
    buttonRow(sideOptions(match).map(pen)),
    tappedBoard(session, player, offered, []),
    closed.length > 0 && tick(t("signACell"), { checked: signing, onchange, "data-key": "signing" }),
    note(t("realDeckNote")),
  );
}

/** @param {Session} session */
function deckPanel(session) {
  const { match } = session;
  const player = match.due ?? 0;
  const mine = holds(match, player);
  const edges = edgesOf(match);
  const offered = mine ? match.choices.edges.map((edge) => edges.get(edgeKey(edge))) : [];
  const lastOwn = (each) => match.moves.findLast((move) => move.player === each && !move.taken_back);
  const lookAgain = ([each, name]) =>
    holds(match, each) &&
    lastOwn(each)?.details.action === "look" &&
    button(t("lookAgain", { name }), () => showLook(session, each), { class: "quiet", "data-key": `again-${each}` });
  const last = match.moves.findLast((move) => !move.taken_back);
  const news =
    last &&
    (last.details.card || String(last.details.signed ?? "")) &&
    h("p", { class: "status" }, moveText(match, last));
  const play = card(
    null,
    news,
    mine ? cardActions(session, player) : note(t("waitingFor", { name: nameOf(match, player) })),
    tappedBoard(session, player, offered, offered.length < MOST_HINTS ? offered : []),
    sideOptions(match).map(lookAgain),
  );
  const seated = match.totals.some((_, each) => holds(match, each));
  return seated ? [play, seatsCard(session)] : [seatsCard(session), play];
}

/** @param {Match} match */
function moveText(match, { player, details }) {
  const name = (who) => nameOf(match, who);
  const counted = (kind) => details[kind]?.length > 0 && t(`did.${kind}`, { n: details[kind].length });
  const { action, rival, holder, card: turnedUp } = details;
  const values = { name: name(rival ?? holder ?? player), card: turnedUp ? cardText(turnedUp) : "?" };
  const parts = [action && t(`did.${action}`, values), ...["drawn", "erased", "signed"].map(counted)];
  return `${name(player)}: ${parts.filter(Boolean).join(", ")}`;
}

/** @param {Match} match */
const blankSheet = ({ setup }) => {
  const query = new URLSearchParams({ edition: JSON.stringify(setup.edition) });
  return linkButton(t("blankSheet"), address(`blank-sheet.pdf?${query}`), { download: "" });
};

/** @type {import("../games/game.d.ts").MatchPart} */
export default {
  seats: [2, 6],
  setupFields(setup) {
    const sides = [0, 1, 2, 3, 4, 5].map((player) => [player, t("player", { n: player + 1 })]);
    return [
      tick(t("phonesAreDeck"), { name: "deck", checked: setup?.deck ?? true, "data-key": "deck" }),
      field(t("whoStarts"), select(sides, setup?.first ?? 0, { name: "first", "data-key": "first" })),
      tick(t("anticlockwise"), { name: "anticlockwise", checked: setup?.clockwise === false, "data-key": "way" }),
      editionFields("beerush", setup?.edition),
    ];
  },
  setupFrom: (data) => ({
    deck: data.has("deck"),
    first: Number(data.get("first")),
    clockwise: !data.has("anticlockwise"),
    ...editionFrom(data),
  }),
  terms: ({ setup }) => [t(setup.deck ? "phonesAreDeck" : "realDeck")],
  status(match) {
    const values = { name: nameOf(match, match.due ?? 0), n: match.choices.strokes_left };
    return match.setup.deck ? t(`step.${match.choices.step}`, values) : "";
  },
  advice: () => t("rushAdvice"),
  panel(session) {
    const { match } = session;
    if (match.finished) return card(null, rushBoard(match, [], null));
    return [(match.setup.deck ? deckPanel : strokesPanel)(session), !match.moves.length && blankSheet(match)];
  },
  sideDetail({ match }, player) {
    const n = match.choices.cards?.[player];
    return h("small", {}, swatch(colourOf(match, player)), n ? t("cardsDown", { n }) : t("cellsSigned"));
  },
  moveText,
};
