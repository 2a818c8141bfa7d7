// A match's moves: the list, and the dialogs that type, correct, strike out and insert them.
/** @import { Schemas } from "../api.d.ts" */
/** @import { Match, Session } from "./session.js" */
import { button, closeDialog, field, form, h, linkButton } from "../dom.js";
import { Failure } from "../failure.js";
import { buttonRow, card, note } from "../page/parts.js";
import { signed, t } from "../words.js";
import { latestText, moveRemarks, moveText, nameOf, partOf, undoText } from "./names.js";

/** @typedef {Schemas["MatchMove"]} Move */

const LATEST = 5; // the rest are folded away

/** A phone's keypad for numbers has no minus sign, so a button sets the sign. @param {number} [value] */
export function pointsField(value) {
  const input = h("input", {
    name: "points",
    inputmode: "numeric",
    required: true,
    autocomplete: "off",
    autofocus: value === undefined,
    value,
  });
  const flip = () => {
    input.value = /^\s*[-−–]/.test(input.value) ? input.value.replace(/[-−–]/, "") : `-${input.value}`;
    input.focus();
  };
  return h(
    "div",
    { class: "signed" },
    field(t("pointsLabel"), input),
    button("±", flip, { "aria-label": t("otherSign") }),
  );
}

/** @param {FormData} data */
export function typedPoints(data) {
  const text = String(data.get("points")).normalize("NFKC").replace(/[−–]/, "-").replace(/\s/g, "");
  if (!/^[-+]?\d{1,5}$/.test(text)) throw new Failure({ code: "bad-request", reason: "not-points" });
  return Number(text);
}

export const saveButton = () => h("button", { class: "main" }, t("save"));

/** @param {Move} move */
export function remarks(move) {
  const { faults, unsure } = moveRemarks(move);
  const line = (tone, sign) => (text) => h("small", { class: tone }, `${sign} ${text}`);
  return [faults.map(line("bad", "✕")), unsure.map(line("unsure", "?"))];
}

/** @param {Session} session @param {Move} [before] the move that it is inserted before */
export function typeMove(session, before) {
  const { match } = session;
  const part = partOf(match);
  const save = (data) => session.enter(part.moveFrom?.(data), before?.id);
  const title = before ? t("insertBefore", { move: moveText(match, before) }) : t("typeMove");
  session.dialog(title, latestText, form(save, part.moveFields?.(match, null), saveButton()));
}

/** @param {Session} session @param {Move} move */
export function moveDialog(session, move, ...more) {
  const { match } = session;
  const part = partOf(match);
  const describe = (/** @type {Match} */ now) => {
    const same = now.moves.find(({ id }) => id === move.id);
    return same && !same.taken_back ? moveText(now, same) : t("struckOut");
  };
  // Only what was changed is sent, so that the rest still follows the photo and the rules.
  const save = (data) => {
    const typed = Object.entries(part.moveFrom?.(data) ?? {});
    const changed = typed.filter(
      ([name, value]) => match.editable.includes(name) && String(value) !== String(shown?.[name]),
    );
    return changed.length ? session.edit(move.id, Object.fromEntries(changed)) : closeDialog();
  };
  const fields = part.moveFields && !move.taken_back ? form(save, part.moveFields(match, move), saveButton()) : null;
  const shown = fields && part.moveFrom?.(new FormData(fields));
  const act = (key, changes) => button(t(key), () => session.edit(move.id, changes));
  session.dialog(
    moveText(match, move),
    describe,
    remarks(move),
    fields,
    buttonRow(
      move.reading && linkButton(t("seePhoto"), `#match/${match.id}/${move.reading}`, { onclick: closeDialog }),
      move.taken_back ? act("restore", { struck: false }) : act("strikeOut", { struck: true }),
      move.edited && act("asEntered", { reset: true }),
      part.moveFields && !part.wish && button(t("insertMove"), () => typeMove(session, move)),
    ),
    more,
  );
}

/** @param {Session} session @param {Move} move */
export function moveLine(session, move) {
  const { match } = session;
  const text = h(move.taken_back ? "s" : "span", {}, moveText(match, move));
  const status = move.taken_back
    ? h("small", {}, t(move.details.left_out ? `leftOut.${move.details.left_out}` : "struckOut"))
    : remarks(move);
  const attributes = { class: "line move", disabled: move.id < 0, "data-key": `move-${move.id}` };
  return h(
    "li",
    {},
    button([text, status], () => moveDialog(session, move), attributes),
  );
}

/** @param {Session} session @param {Schemas["Adjustment"]} added */
function adjustmentLine(session, { id, player, points, reason, struck }) {
  const text = `${nameOf(session.match, player)}: ${signed(points)} (${reason || t("addedByHand")})`;
  const toggle = button(t(struck ? "restore" : "strikeOut"), () => session.edit(id, { struck: !struck }));
  const save = (data) => session.edit(id, { points: typedPoints(data) });
  const open = () => session.dialog(text, latestText, !struck && form(save, pointsField(points), saveButton()), toggle);
  return h(
    "li",
    {},
    button(h(struck ? "s" : "span", {}, text), open, { class: "line move", "data-key": `move-${id}` }),
  );
}

/** Newest first. @param {Session} session */
export function movesCard(session) {
  const { moves, adjustments, can_undo, can_redo } = session.match;
  const lines = [
    ...moves.map((move) => moveLine(session, move)),
    ...adjustments.map((each) => adjustmentLine(session, each)),
  ].reverse();
  const earlier = lines.splice(LATEST);
  const step = (/** @type {"undo" | "redo"} */ action, possible) =>
    button(t(action), () => session.write(action), { disabled: !possible, "data-key": action });
  return (
    (lines.length > 0 || can_undo || can_redo) &&
    card(
      t("entries"),
      h("ul", {}, lines),
      earlier.length > 0 &&
        h(
          "details",
          { "data-key": "earlier" },
          h("summary", {}, t("more", { n: earlier.length })),
          h("ul", {}, earlier),
        ),
      buttonRow(step("undo", can_undo), step("redo", can_redo)),
      can_undo && note(undoText(session.match)),
    )
  );
}
