// Pieces that several screens share.
import { button, h, linkButton } from "../dom.js";
import { Failure } from "../failure.js";
import { isPassing } from "../server.js";
import { t } from "../words.js";
import { refresh } from "./state.js";

const RETRY_MS = 5000;

/** In place of a screen that could not be fetched. It tries again by itself while the server is out of reach. */
export function troubleCard(/** @type {Error} */ error, /** @type {AbortSignal} */ signal) {
  const expected = error instanceof Failure;
  if (!expected) reportError(error);
  const passing = expected && isPassing(error);
  if (passing) setTimeout(() => signal.aborted || refresh(), RETRY_MS);
  return h(
    "section",
    { class: "card narrow" },
    h("p", { role: "alert" }, expected ? error.message : t("error.unknown")),
    passing ? button(t("tryAgain"), refresh, { "data-key": "again" }) : linkButton(t("toStart"), "#home"),
  );
}

/** @type {(title: any, ...children: any[]) => HTMLElement} */
export const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);
export const buttonRow = (...children) => h("div", { class: "row even" }, children);
export const note = (text) => h("p", { class: "faint" }, text);

/** A card that opens, and stays open when it is drawn again. */
export const foldedCard = (key, title, ...children) =>
  h("details", { class: "card", "data-key": key }, h("summary", {}, title), h("div", { class: "stack" }, children));

/** A hidden file input that hands over each file chosen, the same one twice too. */
export function filePicker(attributes, /** @type {(file: File) => unknown} */ take) {
  const onchange = () => {
    const file = input.files?.[0];
    input.value = "";
    return file && take(file);
  };
  const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
  return input;
}
