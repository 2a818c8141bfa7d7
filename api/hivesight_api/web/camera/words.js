// The cameras' own text and style, which the referee's page borrows too.
import { h } from "../dom.js";
import { language, translated, wordsOf } from "../words.js";

export const t = await wordsOf(import.meta.url);

document.head.append(h("link", { rel: "stylesheet", href: new URL("camera.css", import.meta.url).href }));

/** @typedef {{ code: string, message: string }} Advice */

/** @param {Advice} advice */
const said = ({ code, message }) => translated("camera", code, message);

/** A table's trouble in the page's language. @param {{ trouble?: string | null, alert?: any }} table */
export function troubleText({ trouble, alert }) {
  if (!trouble || !alert || language === "en") return trouble ?? null;
  return [said({ code: alert.code, message: trouble }), alert.cause && said({ code: alert.cause, message: "" })]
    .filter(Boolean)
    .join(" ");
}

/** The tiles' size and what to change, as list items. @param {{ outage: Advice | null, tile_size: number | null, advice: Advice[] }} camera */
export function findings({ outage, tile_size, advice }) {
  if (outage) return [h("li", { class: "bad" }, said(outage))];
  return [
    tile_size ? h("li", {}, t("camera.tileSize", { n: tile_size })) : null,
    advice.map((each) => h("li", { class: "bad" }, said(each))),
    tile_size && !advice.length ? h("li", { class: "good" }, t("camera.ready")) : null,
  ];
}

/** Draws again only what has changed, so that a screen reader is not told the same thing every second. @param {Element} parent */
export function update(parent, ...children) {
  const next = h("div", {}, children);
  if (next.innerHTML !== parent.innerHTML) parent.replaceChildren(...next.childNodes);
}
