// The page's text, in the first of the browser's languages that it has.
const LANGUAGES = ["en", "pt", "it", "fr", "ru"];
export const language = navigator.languages.map((tag) => tag.split("-")[0]).find((tag) => LANGUAGES.includes(tag)) ?? "en";
document.documentElement.lang = language;

const words = await (await fetch(`/web/text/${language}.json`)).json();
const plurals = new Intl.PluralRules(language);

export const knows = (key) => key in words;

/** The text for a key. One with plural forms is chosen by `values.n`. */
export function t(key, values = {}) {
  const entry = words[key];
  const text = typeof entry === "string" ? entry : (entry[plurals.select(Math.abs(values.n))] ?? entry.other);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** The server speaks English in detail. Other languages get the gist of the message's code. */
export const translated = (kind, code, message) => (language !== "en" && knows(`${kind}.${code}`) ? t(`${kind}.${code}`) : message);
export const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);
