// The table of games. Adding one takes a module and an entry here.
//
// Every game has `margin` (tile radii of photo round the board), `hint` and `notes` (keys of text), `describe` and
// `controls` for a tile, and `marks`, `headline` and `lines` for a board. `printed` says that its tiles are the cells
// of a printed board. `modes`, `dial`, `title`, `tap`, `actions`, `mends`, `violationText` and `extras` are optional.
import beerush from "./game-beerush.js";
import hive from "./game-hive.js";
import honeycombs from "./game-honeycombs.js";
import radioactiveBees from "./game-radioactive-bees.js";

export const GAMES = { honeycombs, hive, "radioactive-bees": radioactiveBees, beerush };
