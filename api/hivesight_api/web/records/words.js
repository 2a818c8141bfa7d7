// The text of records, videos and the replay.
import { wordsOf } from "../words.js";

export const t = await wordsOf(import.meta.url);

/** @param {string} piece such as "wA" or "wA2" */
export const pieceName = (piece) => `${t(`insect.${piece[1]}`)} (${t(`colour.${piece[0]}`)})`;

export const gameName = ({ game, mode }) => t(mode ? `mode.${mode}` : `game.${game}`);

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
