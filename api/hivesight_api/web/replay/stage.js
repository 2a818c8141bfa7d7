// The board after a move, beside the frame or photo that the move was read from.
/** @import { Match, Move } from "./moves.js" */
import { h } from "../dom.js";
import { beesBoard } from "../printed/bees-board.js";
import { polygon } from "../printed/hexes.js";
import { edgeKey, edgesOf, rushBoard } from "../printed/rush-board.js";
import { drawBoard } from "../records/boards.js";
import { t } from "../records/words.js";
import { address, ask, orNull } from "../server.js";
import { playerName } from "./moves.js";

/** @type {(move: Move | undefined) => Record<string, any>} */
const counted = (move) => (move && !move.taken_back ? move.details : {});

/** @param {Move | undefined} move */
function marksOf(move) {
  const { start, cell } = counted(move);
  return cell ? { start, end: cell, wrong: Boolean(move?.violations.length) } : null;
}

/** The board of a printed game as its own page draws it, or else null. @param {any} then @param {Move | undefined} move */
function printedBoard(then, move) {
  const { cells = [], drawn = [], erased = [], round_end: roundEnd } = counted(move);
  if (then.choices.laid) {
    // The tile that ends a round also clears the board.
    const { laid } = roundEnd ? then.choices.last_round : then.choices;
    const marks = cells.map((cell) => polygon(cell, { class: "aimed" }));
    return beesBoard(then, laid, t("replay.tiles", { n: laid.length }), marks);
  }
  if (!then.board[0]?.strokes) return null;
  const edges = edgesOf(then);
  const paths = [...drawn.map(([edge]) => edge), ...erased].map((edge) => edges.get(edgeKey(edge))?.path);
  return rushBoard(then, [], { path: paths.join("") });
}

/** The move list tells pieces of a kind apart by number, so the board does too. @param {Match} then */
function numbered({ board, moves }) {
  const made = moves.filter((move) => !move.taken_back && move.details.uhp).map((move) => move.details);
  const last = made.filter(({ tile }, at) => made.findLastIndex((each) => each.tile === tile) === at);
  const number = ({ cell }) =>
    String(last.findLast((each) => String(each.cell) === String(cell))?.uhp).match(/^\w\w(\d)/)?.[1];
  return board.map((tile) => ({ ...tile, number: number(tile) }));
}

/** A score from a photo has its comb in the reading. @param {Move | undefined} move */
async function photographed(move) {
  const reading = move?.reading ? await orNull(ask("GET", `readings/${move.reading}`)) : null;
  return reading?.boards[Number(move?.details.board ?? 0)]?.tiles ?? [];
}

/** @param {Match} match @param {Match} then the match as it stood after `move` @param {Move | undefined} move */
export async function boards(match, then, move, hint) {
  const printed = printedBoard(then, move);
  if (printed) return printed;
  /** @type {any[]} */
  const tiles =
    then.board.length && !(move?.reading && "board" in move.details) ? numbered(then) : await photographed(move);
  if (!tiles.length && (move || !match.board.length)) {
    return h("p", { class: "card faint" }, t(move ? "replay.noBoard" : "replay.start"));
  }
  // In a race each player builds a comb of their own.
  const owners = [...new Set(tiles.filter((tile) => tile.edges).map((tile) => tile.player ?? null))].sort();
  if (owners.some((owner) => owner !== null)) {
    const own = (owner) => drawBoard(tiles.filter((tile) => tile.player === owner));
    return owners.map((owner) => h("figure", {}, own(owner), h("figcaption", {}, playerName(match, owner))));
  }
  const room = match.board.some((tile) => tile.edges && tile.player !== null)
    ? []
    : match.board.map(({ cell }) => cell);
  return drawBoard(tiles, { last: marksOf(move), hint, room, like: true });
}

/** @param {Match} match @param {Move | undefined} move */
export function frame(match, move) {
  if (!move || !(move.by === "camera" || move.reading)) return null;
  const src = address(`matches/${match.id}/moves/${move.id}/frame`);
  const picture = h("img", { class: "frame", src, alt: t("replay.frame"), onerror: () => link.remove() });
  const link = h("a", { href: src, target: "_blank" }, picture);
  return link;
}
