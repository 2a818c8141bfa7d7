// The live pages' own text, on top of the main page's.
import { h } from "../dom.js";
import { language, translated, wordsOf } from "../words.js";

export { signed } from "../words.js";
export const t = await wordsOf(import.meta.url);

/** A user's text, set apart so that a name written from right to left reorders nothing around it. */
export const named = (text) => h("bdi", {}, text);

/** As `t`, but as nodes, with `name` (a text or nodes) set apart. @param {string} key */
export function phrase(key, name, values = {}) {
  const [before, after] = t(key, { ...values, name: "\0" }).split("\0");
  return [before, typeof name === "string" ? named(name) : name, after];
}

/** @param {any[]} items @param {string} joint */
export const joined = (items, joint) => items.filter(Boolean).flatMap((item, at) => (at ? [joint, item] : [item]));

export const reason = ({ rule, message }) =>
  rule === "mismatch" && language !== "en" ? t("live.mismatch") : translated("rule", rule, message);

/** The server words a camera's doubts and troubles in English alone. @param {string} text @param {string} gist */
export const inEnglishOr = (text, gist) => (language === "en" ? text : t(gist));

const decimals = new Intl.NumberFormat(language, { maximumFractionDigits: 2 });

/** Halves as players write them. @param {number} value */
export const score = (value) => (value % 1 === 0.5 ? `${Math.floor(value) || ""}½` : decimals.format(value));
