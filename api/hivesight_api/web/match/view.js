// A match, the same on every phone.
/** @import { Match, Session } from "./session.js" */
import { announce, button, h, linkButton, redraw } from "../dom.js";
import { titleOf } from "../games/index.js";
import { buttonRow, card, foldedCard, note } from "../page/parts.js";
import { may } from "../page/rights.js";
import { go } from "../page/state.js";
import { photoButtons } from "../page/upload.js";
import { matchDownloads } from "../records/downloads.js";
import { address } from "../server.js";
import { figure, language, t } from "../words.js";
import { addPoints, deleteMatch, endMatch, shareLink, shareMatch, showChanges } from "./actions.js";
import { matchesToJoin } from "./current.js";
import { movesCard, typeMove } from "./moves.js";
import { latestText, nameOf, partOf, resultText, sideOptions, standingText } from "./names.js";
import { openSession } from "./session.js";
import { changeSetup, keepScore } from "./setup.js";
import { connectionNote, termsText } from "./status.js";

/** @param {Session} session */
function scoreboard(session) {
  const { match } = session;
  const part = partOf(match);
  if (part.together) return note(standingText(match));
  const side = ([player, name]) =>
    h(
      "li",
      { class: match.winners.includes(player) || match.due === player ? "side lit" : "side" },
      h(
        "div",
        { class: "row ends" },
        h("b", { class: "name" }, name),
        !part.noPoints && h("b", { class: "sum" }, figure(match.totals[player])),
      ),
      part.sideDetail?.(session, player),
    );
  return h("ul", { class: "sides" }, sideOptions(match).map(side));
}

/** @param {Session} session */
function scoreCard(session) {
  const { match } = session;
  const part = partOf(match);
  const status = part.status?.(match) ?? (match.due !== null && t("due", { name: nameOf(match, match.due) }));
  const again =
    may.browse && button(t("playAgain"), () => keepScore({ like: match }), { class: "main", "data-key": "again" });
  const type = part.moveFields && !part.wish && button(t("typeMove"), () => typeMove(session), { "data-key": "type" });
  return card(
    match.name || titleOf(match),
    connectionNote(session),
    match.finished ? h("p", { class: "winner" }, resultText(match)) : status && h("p", { class: "status" }, status),
    scoreboard(session),
    may.write &&
      buttonRow(match.finished ? [again, button(t("sharePicture"), () => shareMatch(match))] : [photoButtons(), type]),
    may.write && !match.finished && part.advice && note(part.advice(match)),
    note(termsText(match)),
  );
}

/** @param {Session} session */
function moreCard(session) {
  const { match } = session;
  const { together, noPoints } = partOf(match);
  const action = (key, act) => button(t(key), act, { "data-key": key });
  return foldedCard(
    "more",
    t("moreForMatch"),
    buttonRow(
      action("namesAndRules", () => changeSetup(session)),
      !together && !noPoints && action("addPoints", () => addPoints(session)),
      match.ending
        ? action("playOn", () => session.edit(Number(match.ending?.id), { struck: true }))
        : action("endMatch", () => endMatch(session)),
      action("changes", () => showChanges(match)),
      action("sharePicture", () => shareMatch(match)),
      action("shareLink", () => shareLink(match)),
      linkButton(t("exportCsv"), address(`matches/${match.id}/csv?language=${language}`), { download: "" }),
      may.browse && action("deleteMatch", () => deleteMatch(match, () => go("#home"))),
    ),
    matchDownloads(match),
  );
}

/** @param {import("../main.js").Visit} visit */
export async function matchView({ path: [id], signal }) {
  const session = await openSession(id, signal);
  const root = h("div", { class: "stack narrow", tabindex: -1 });
  const only = (/** @type {{ id: string, created: string }} */ other) =>
    other.id !== id && other.created >= session.match.created;
  const newer = matchesToJoin(signal, { only, title: t("newerMatch") });
  let said = session.match.version;
  session.draw = () => {
    const { match } = session;
    const ways = buttonRow(
      may.host
        ? linkButton(t("invite"), "#invite")
        : button(t("invite"), () => shareLink(match), { "data-key": "invite" }),
      may.browse && linkButton(t("leaveMatch"), "#home"),
    );
    const play = [scoreCard(session), partOf(match).panel?.(session), movesCard(session)];
    redraw(
      root,
      match.finished && newer,
      may.write ? [play, moreCard(session)] : h("fieldset", { class: "stack", disabled: true }, play),
      !match.finished && newer,
      ways,
    );
    if (said !== match.version) announce(latestText(match));
    said = match.version;
  };
  session.draw();
  return root;
}
