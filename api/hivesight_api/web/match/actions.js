// What is done to a match as a whole.
/** @import { Schemas } from "../api.d.ts" */
/** @import { Summary } from "./names.js" */
/** @import { Match, Session } from "./session.js" */
import { confirmFirst, field, form, h, select, showDialog, tick } from "../dom.js";
import { titleOf } from "../games/index.js";
import { linkField } from "../page/invite.js";
import { note } from "../page/parts.js";
import { may } from "../page/rights.js";
import { sharePoster } from "../page/share.js";
import { choices, choose } from "../page/state.js";
import { address, ask, orNull } from "../server.js";
import { figure, t, when } from "../words.js";
import { pointsField, saveButton, typedPoints } from "./moves.js";
import { latestText, lineText, partOf, resultText, sideOptions, standingText } from "./names.js";

/** @param {Summary} match */
export function shareMatch(match) {
  const { together, noPoints } = partOf(match);
  const lines = sideOptions(match).map(([player, name]) => ({
    text: together ? standingText(match) || t("total") : name,
    value: noPoints ? "" : figure(match.totals[player]),
    lit: match.winners.includes(player),
  }));
  const notes = [match.finished ? resultText(match) : t("stillPlaying"), when(match.created)];
  return sharePoster({ title: match.name || titleOf(match), lines, notes });
}

/** A link that opens this match and nothing else. @param {Summary} match */
export async function shareLink(match, watch = !may.write) {
  const { url } = await ask("GET", `matches/${match.id}/link?watch=${watch}`);
  const onchange = () => shareLink(match, !watch);
  showDialog(
    t("shareLink"),
    note(t("shareLinkHint")),
    h("img", { class: "code", src: address(`matches/${match.id}/link.svg?watch=${watch}`), alt: t("qrCode") }),
    linkField(url),
    may.write && tick(t("onlyWatch"), { checked: watch, onchange, "data-key": "watch" }),
  );
}

/** @param {Summary} match @param {() => unknown} gone */
export function deleteMatch({ id }, gone) {
  const remove = async () => {
    await orNull(ask("DELETE", `matches/${id}`));
    if (choices.match === id) choose({ match: null });
    gone();
  };
  confirmFirst(t("reallyDeleteMatch"), t("delete"), remove, note(t("photosStay")));
}

/** @param {Session} session */
export function addPoints(session) {
  const save = (data) =>
    session.write("adjustments", {
      player: Number(data.get("player")),
      points: typedPoints(data),
      reason: data.get("reason"),
    });
  const fields = [
    field(t("toWhom"), select(sideOptions(session.match), 0, { name: "player" })),
    pointsField(),
    field(t("reason"), h("input", { name: "reason", maxlength: 200, autocomplete: "off" })),
  ];
  session.dialog(t("addPoints"), standingText, form(save, fields, saveButton()));
}

/** @param {Session} session */
export function endMatch(session) {
  const everyone = session.match.totals.map((_, player) => player);
  const { together, noPoints } = partOf(session.match);
  const options = [
    ...(noPoints ? [] : [["null", t("byPoints")]]),
    ...sideOptions(session.match).map(([player, name]) => [`[${player}]`, t("winner", { name })]),
    [JSON.stringify(everyone), t("status.draw")],
  ];
  const save = (data) => session.write("end", { winners: JSON.parse(data.get("winners") ?? "null") });
  const result = !together && field(t("result"), select(options, null, { name: "winners" }));
  session.dialog(t("endMatch"), latestText, form(save, result, h("button", { class: "main" }, t("endMatch"))));
}

/** What was entered and changed, and when. @param {Match} match */
export async function showChanges(match) {
  const lines = await ask("GET", `matches/${match.id}/history`);
  const row = (/** @type {Schemas["HistoryLine"]} */ line) => {
    const text = h(line.undone ? "s" : "span", {}, lineText(match, line, lines));
    return h("li", { class: "past" }, text, line.at && note(when(line.at)));
  };
  showDialog(t("changes"), lines.length ? h("ul", { tabindex: 0 }, lines.map(row).reverse()) : note(t("noChanges")));
}
