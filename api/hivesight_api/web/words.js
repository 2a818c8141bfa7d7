// The pages' text, in the first of the browser's languages that they have.
const LANGUAGES = ["en", "pt", "it", "fr", "ru"];
export const language =
  navigator.languages.map((tag) => tag.split("-")[0].toLowerCase()).find((tag) => LANGUAGES.includes(tag)) ?? "en";
document.documentElement.lang = language;

const plurals = new Intl.PluralRules(language);

/** @typedef {Record<string, string | Record<string, string>>} Words */
/** @type {(module: string) => Promise<Words>} */
const load = async (module) => (await fetch(new URL(`text/${language}.json`, module))).json();
const common = await load(import.meta.url);

/** @param {string} key */
export const knows = (key) => Object.hasOwn(common, key);

/** @type {(entry: Words[string], values: Record<string, any>) => string} */
function filledIn(entry, values) {
  const text = typeof entry === "string" ? entry : (entry[plurals.select(Math.abs(values.n))] ?? entry.other);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** The text for a key. One with plural forms is chosen by `values.n`. @param {string} key */
export const t = (key, values = {}) => filledIn(common[key], values);

/**
 * Loads the `text/` folder beside a module, given its `import.meta.url`, and returns a `t` that looks there first.
 * Keys that the common text lacks join it, so that the folder's own errors, rules and doubts are translated everywhere.
 * @param {string} module
 */
export async function wordsOf(module) {
  const own = await load(module);
  Object.assign(common, { ...own, ...common });
  return (/** @type {string} */ key, values = {}) => filledIn(own[key] ?? common[key], values);
}

/**
 * A rule's or a doubt's message. The server speaks English in detail; other languages get the gist of its code.
 * @param {string} kind @param {string | null | undefined} code @param {string} message
 */
export function translated(kind, code, message) {
  const key = [`${kind}.${code}`, `${kind}.other`].find(knows);
  return language !== "en" && key ? t(key) : message;
}

/** @param {number | string} points */
export const figure = (points) => String(points).replace("-", "−");
/** @param {number} points */
export const signed = (points) => (points < 0 ? figure(points) : `+${points}`);
/** @param {string | number} time */
export const when = (time) => new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
