// A match of Hive: a photo after each turn, or a move in UHP notation.
import { button, field, h, tick } from "../dom.js";
import { nameOf } from "../match/names.js";
import { buttonRow, note } from "../page/parts.js";
import { t } from "../words.js";

/** @param {string} piece */
export const pieceName = (piece) => `${t(`insect.${piece[1]}`)} (${t(`colour.${piece[0]}`)})`;

/** The colour of a player's real pieces. In a record, White is whoever started. */
const colourOf = (match, player) => "wb"[player ^ Number(match.details.swapped)];

/** @type {import("./game.d.ts").MatchPart} */
export default {
  seats: [2, 2],
  noPoints: true,
  seatLabel: (player) => t(player ? "playsSecond" : "playsFirst"),
  setupFields: (setup) => tick(t("tournamentRules"), { name: "tournament", checked: setup?.tournament_rules }),
  setupFrom: (data) => ({ tournament_rules: data.has("tournament") }),
  terms: (match) => (match.setup.tournament_rules ? [t("tournamentRules")] : []),
  advice: (match) => t(match.board.length ? "photoEachTurn" : "hiveFirstPhoto"),
  sideDetail: ({ match }, player) => match.board.length > 0 && note(t(`colour.${colourOf(match, player)}`)),

  moveText(match, { player, details, violations, taken_back }) {
    const [name, uhp] = [nameOf(match, player), String(details.uhp)];
    if (uhp === "pass") return t("passed", { name });
    const piece = pieceName(colourOf(match, "wb".indexOf(uhp[0])) + uhp[1]);
    const verdict = taken_back ? "" : ` · ${t(violations.length ? "notLegal" : "legal")}`;
    return `${t(details.start ? "moved" : "placed", { name, piece })} · ${uhp.replace(" ", "\u00a0")}${verdict}`;
  },
  moveFields(_, move) {
    const attributes = {
      required: true,
      maxlength: 40,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    };
    return field(t("uhpMove"), h("input", { name: "uhp", value: move?.details.uhp, ...attributes }));
  },
  moveFrom: (data) => ({ uhp: String(data.get("uhp")).trim() }),

  // Two pieces do not show which of them came first.
  offer({ reading }, offer) {
    if (offer.match.board.length || reading.boards[0].tiles.length !== 2) return null;
    const colour = (letter, player) =>
      button(t(`colour.${letter}`), () => offer.enter({ player }), { "data-key": letter });
    const question = t("whichColour", { name: nameOf(offer.match, 0) });
    return h("fieldset", {}, h("legend", {}, question), buttonRow(["w", "b"].map(colour)));
  },
};
