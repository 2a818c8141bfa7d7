// The pages' text, in the first of the browser's languages that they have.
import { networked, pageFile } from "./addresses";
import type { Loose } from "./types";

const LANGUAGES = ["en", "pt", "it", "fr", "ru"];
export const language =
  navigator.languages.map((tag) => tag.split("-")[0].toLowerCase()).find((tag) => LANGUAGES.includes(tag)) ?? "en";

const plurals = new Intl.PluralRules(language);
const decimals = new Intl.NumberFormat(language, { maximumFractionDigits: 2 });
let words: Record<string, string | Record<string, string>> = {};

export async function loadWords() {
  document.documentElement.lang = language;
  words = await (await fetch(pageFile(`text/${language}.json`))).json();
  for (const key in networked ? {} : words)
    if (key.startsWith("alone.")) words[key.slice("alone.".length)] = words[key];
}

export const knows = (key: string) => Object.hasOwn(words, key);

/** The text for a key. One with plural forms is chosen by `values.n`. */
export function t(key: string, values: Record<string, Loose> = {}) {
  const entry = words[key] ?? key;
  const text = typeof entry === "string" ? entry : (entry[plurals.select(Math.abs(values.n))] ?? entry.other);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** The text for a code of the server's, or else its own English, as for one that is newer than the page. */
export const translated = (kind: string, code: string, message: string) =>
  code !== "other" && knows(`${kind}.${code}`) ? t(`${kind}.${code}`) : message;

/** A user's text, set apart if it is written from right to left, so that it reorders nothing around it. */
export const named = (text: string) => (/[\u0590-\u08ff\ufb1d-\ufefc]/.test(text) ? `\u2068${text}\u2069` : text);
export const joined = (parts: unknown[], joint = " · ") => parts.filter(Boolean).join(joint);
export const either = (parts: string[]) => new Intl.ListFormat(language, { type: "disjunction" }).format(parts);
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const figure = (points: number | string) => String(points).replace("-", "−");
export const signed = (points: number) => (points < 0 ? figure(points) : `+${points}`);
/** Halves as players write them. */
export const score = (value: number) => (value % 1 === 0.5 ? `${Math.floor(value) || ""}½` : decimals.format(value));
export const when = (time: string) =>
  new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
export const minutes = (time: number) => `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
export const range = (length: number, first = 0) => Array.from({ length }, (_, at) => first + at);
