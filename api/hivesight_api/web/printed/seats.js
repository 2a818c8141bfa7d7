// Whose face-down cards this phone may be sent. One that is passed round holds every seat.
/** @import { Match, Session } from "../match/session.js" */
import { button, confirmFirst } from "../dom.js";
import { sideOptions } from "../match/names.js";
import { buttonRow, card, foldedCard, note } from "../page/parts.js";
import { ask } from "../server.js";
import { t } from "./words.js";

const STORED = "hivesight-seats";
const MOST_KEPT = 60;

/** @returns {Record<string, string>} keys, by match and player */
const keys = () => JSON.parse(localStorage.getItem(STORED) ?? "{}");
const keep = (changes) => {
  const kept = Object.entries({ ...keys(), ...changes }).filter(([, key]) => key);
  localStorage.setItem(STORED, JSON.stringify(Object.fromEntries(kept.slice(-MOST_KEPT))));
};

/** @param {Match} match */
export const holds = (match, player) => `${match.id}/${player}` in keys();

/** @param {Session} session */
export async function secretsOf(session, player) {
  const { id } = session.match;
  const headers = { "Seat-Key": keys()[`${id}/${player}`] };
  try {
    return /** @type {any} */ (
      (await ask("GET", `matches/${id}/seats/${player}`, undefined, null, { headers })).secrets
    );
  } catch (failure) {
    if (failure.reason === "seat-lost") keep({ [`${id}/${player}`]: null });
    session.draw();
    throw failure;
  }
}

/** @param {Session} session @param {number[]} players */
function take(session, players) {
  const { match } = session;
  const wanted = players.filter((player) => !holds(match, player));
  const contested = wanted.some((player) => match.seats.includes(player));
  const sit = async () => {
    for (const player of wanted) {
      const { key } = await ask("POST", `matches/${match.id}/seats/${player}?take_over=${contested}`);
      keep({ [`${match.id}/${player}`]: key });
    }
    session.draw();
  };
  return contested ? confirmFirst(t("takeSeatOver"), t("takeSeat"), sit, note(t("takeSeatOverHint"))) : sit();
}

/** Open until this phone has a seat. @param {Session} session */
export function seatsCard(session) {
  const { match } = session;
  const sides = sideOptions(match);
  const everyone = sides.map(([player]) => player);
  const seat = ([player, name]) =>
    button(t("iAm", { name }), () => take(session, [player]), {
      "aria-pressed": holds(match, player),
      "data-key": `seat-${player}`,
    });
  const ways = [
    buttonRow(sides.map(seat)),
    button(t("passRound"), () => take(session, everyone), { "data-key": "all" }),
  ];
  return everyone.some((player) => holds(match, player))
    ? foldedCard("seats", t("whoseThisPhone"), ways)
    : card(t("whoseThisPhone"), ways);
}
