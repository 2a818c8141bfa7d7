import { wordsOf } from "../words.js";

export const t = await wordsOf(import.meta.url);
