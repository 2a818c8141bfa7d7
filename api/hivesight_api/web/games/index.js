// The table of games. Adding one takes a module, as `game.d.ts` describes it, and a line here.
import { t } from "../words.js";
import beerush from "./beerush.js";
import hive from "./hive.js";
import honeycombs from "./honeycombs.js";
import radioactiveBees from "./radioactive-bees.js";

/** @type {Record<string, import("./game.d.ts").Game>} */
export const GAMES = { honeycombs, hive, "radioactive-bees": radioactiveBees, beerush };

/** @param {string} name */
export const gameName = (name) => t(`game.${name}`);

/** A reading's or a match's game, with its mode if it has one. @param {{ game: string, mode?: string | null }} played */
export const titleOf = ({ game, mode }) =>
  gameName(game) + (mode && GAMES[game].match.modes ? ` · ${t(`mode.${mode}`)}` : "");
