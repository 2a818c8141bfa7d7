// The live pages' own text, on top of the main page's.
import { language, t as common, translated } from "../words.js";

const words = await (await fetch(`/web/live/text/${language}.json`)).json();

export { signed } from "../words.js";
export const t = (key, values = {}) => words[key]?.replace(/\{(\w+)\}/g, (_, name) => values[name]) ?? common(key, values);
export const reason = ({ rule, message }) => (rule === "mismatch" && language !== "en" ? t("live.mismatch") : translated("rule", rule, message));
