// What every screen of a match says about it.
/** @import { Match, Session } from "./session.js" */
import { h } from "../dom.js";
import { titleOf } from "../games/index.js";
import { t } from "../words.js";
import { partOf } from "./names.js";

/** What the match's photos are judged by. @param {Match} match */
export const termsText = (match) =>
  t("termsApply", { terms: [titleOf(match), ...(partOf(match).terms?.(match) ?? [])].join(" · ") });

/** @param {Session} session */
export const connectionNote = ({ connected }) =>
  !connected && h("p", { class: "bad", role: "status" }, t("reconnecting"));
