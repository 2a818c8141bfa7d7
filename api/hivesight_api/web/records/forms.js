// A game of Hive in the forms that other programs take.
/** @import { Schemas } from "../api.d.ts" */
import { announce, button, h, linkButton } from "../dom.js";
import { language, translated } from "../words.js";
import { t } from "./words.js";

/** @type {(label: string, href: string) => HTMLElement} */
export const analysisLink = (label, href) => linkButton(`${label} ↗`, href, { target: "_blank", rel: "noreferrer" });

/** @type {(text: string, name: string) => HTMLElement} */
export const saveButton = (text, name) =>
  button(t("record.pgn"), () => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

/** Over plain HTTP a page has no clipboard, so the text is also there to select. @param {string} uhp */
export function gameString(uhp) {
  const text = h("input", { readonly: true, value: uhp, "aria-label": t("record.uhp"), onfocus: () => text.select() });
  const copy = async () => {
    text.select();
    await (navigator.clipboard?.writeText(uhp) ?? document.execCommand("copy"));
    announce(t("record.copied"));
  };
  return h(
    "details",
    { "data-key": "uhp" },
    h("summary", {}, t("record.uhp")),
    h("div", { class: "stack" }, text, button(t("record.copy"), copy)),
  );
}

/** What is wrong with a record, and what is not known. @param {Schemas["Forms"]} forms */
export function remarks({ violations, notes, tags }) {
  const fault = ({ move, text, rule, message }) =>
    language === "en" ? message : `${t("record.illegal", { n: move, text })} ${translated("rule", rule, "")}`;
  const all = notes.map((note) => h("p", { class: "faint", lang: "en" }, note));
  const inEnglish = all.length > 0 && h("details", {}, h("summary", {}, t("record.notes")), all);
  const gist = tags.MadeUp && h("p", { class: "faint" }, t("record.madeUp", { n: tags.MadeUp }));
  return [
    violations.map((each) => h("p", { class: "bad" }, `✕ ${fault(each)}`)),
    language === "en" ? all : [gist, inEnglish],
  ];
}

/** @param {Schemas["Hint"]} hint */
export const hintText = ({ engine, uhp }) => t("hint.best", { engine, move: uhp });
