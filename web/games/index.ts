// The table of games. Adding one takes a folder, as `game.d.ts` describes it, and a line here.
import { networked } from "../shared/addresses";
import type { Violation } from "../shared/types";
import { t, translated } from "../shared/words";
import beerush from "./beerush";
import type { Game, MatchPart } from "./game";
import hive from "./hive";
import honeycombs from "./honeycombs";
import radioactiveBees from "./radioactive-bees";

export const GAMES: Record<string, Game> = { honeycombs, hive, "radioactive-bees": radioactiveBees, beerush };

type Kind = { game: string; mode?: string | null };

/** With no server, a printed board is not read from a photo. */
export const isReadable = (game: string) => networked || !GAMES[game].photo.printed;
export const modesOf = (game: string) => Object.keys(GAMES[game]?.match.modes ?? {});
/** A game's part in a match of that mode. */
export const partOf = ({ game, mode }: Kind): MatchPart => ({
  ...GAMES[game].match,
  ...GAMES[game].match.modes?.[mode ?? ""],
});
/** Its mode if it has one, and else its game. */
export const titleOf = ({ game, mode }: Kind) => t(mode && modesOf(game).length ? `mode.${mode}` : `game.${game}`);
export const ruleText = (game: string, violation: Violation) =>
  GAMES[game].ruleText?.(violation) || translated("rule", violation.rule, violation.message);
