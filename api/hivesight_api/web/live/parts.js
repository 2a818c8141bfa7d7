// The pieces that the referee's page, the spectators' and the overlay share.
import { h, svg } from "../dom.js";
import { reason, signed, t } from "./words.js";

const POWERS = { double: "2×", steal: "!", extra: "↻", wild: "✱" };
const CORNERS = [0, 1, 2, 3, 4, 5].map((at) => [Math.cos(((at + 0.5) * Math.PI) / 3), Math.sin(((at + 0.5) * Math.PI) / 3)]);

export const playerName = (game, player) => game.names[player] ?? t("live.player", { n: player + 1 });
export const standing = (game) => game.moves.filter((move) => !move.taken_back);
export const gameName = ({ game, mode }) => t(game === "honeycombs" ? `mode.${mode}` : `game.${game}`);
export const reasons = (move) => [...new Set(move.violations.map(reason)), ...move.doubts];

export function moveText(game, move) {
  const power = move.power && t(`power.${move.power}`);
  const marks = [power, move.provisional && t("live.provisional"), move.taken_back && t("live.takenBack")].filter(Boolean);
  return `${playerName(game, move.player)}: ${[move.uhp ?? signed(move.points), ...marks].join(", ")}`;
}

export function outcome(game) {
  if (!game.winners.length) return null;
  return game.winners.length > 1 ? t("live.draw") : t("live.wins", { name: playerName(game, game.winners[0]) });
}

export function scores(game) {
  const last = standing(game).at(-1);
  const detail = (player) => {
    const call = game.calls?.findLast((each) => each.player === player);
    return call ? t(call.clean ? "live.clean" : "live.notClean") : game.tiles && t("live.tiles", { n: game.tiles[player] });
  };
  const figure = (total, player) => (game.game === "hive" ? ((player === 0) !== game.swapped ? "⬡" : "⬢") : total);
  return h("ul", { class: "scores" }, game.totals.map((total, player) =>
    h("li", { class: game.winners.includes(player) || (!game.finished && last?.player === player) ? "lit" : null },
      h("span", {}, playerName(game, player)), h("b", {}, figure(total, player)), h("small", {}, detail(player)))));
}

/** The board from above, with the last move marked. */
export function map(game) {
  if (!game.board.length) return null;
  const place = ([q, r]) => [(q + r / 2) * 1.8, r * 1.56];
  const [xs, ys] = [0, 1].map((axis) => game.board.map((tile) => place(tile.cell)[axis]));
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  const [width, height] = [xs, ys].map((values) => Math.max(Math.max(...values) - Math.min(...values) + 2.4, 8));
  const last = standing(game).findLast((move) => move.cell);
  const tile = ({ cell, piece, power, height: levels }) => {
    const [x, y] = place(cell);
    const marks = [piece?.[0] === "b" && "black", String(cell) === String(last?.cell) && (last.violations.length ? "wrong" : "last")];
    return svg("g", { class: marks.filter(Boolean).join(" ") },
      svg("polygon", { points: CORNERS.map(([dx, dy]) => `${x + dx},${y + dy}`).join(" ") }),
      svg("text", { x, y }, piece ? piece[1] + (levels > 1 ? `·${levels}` : "") : POWERS[power]));
  };
  const viewBox = `${middle(xs) - width / 2} ${middle(ys) - height / 2} ${width} ${height}`;
  return svg("svg", { class: "map", viewBox, role: "img", "aria-label": t("live.tiles", { n: game.board.length }) }, game.board.map(tile));
}

export function standingsTable({ standings }) {
  const columns = ["score", "wins", "draws", "losses", "buchholz", "points"];
  return h("div", { class: "scroll" }, h("table", { class: "standings" },
    h("thead", {}, h("tr", {}, h("td", {}), h("td", {}), columns.map((name) => h("th", { scope: "col" }, t(`live.column.${name}`))))),
    h("tbody", {}, standings.map((row) =>
      h("tr", {}, h("td", {}, row.rank), h("th", { scope: "row" }, row.name), columns.map((name) => h("td", {}, row[name])))))));
}

export const pairingText = (game) => `${game.names.join(" – ")}: ${outcome(game) ?? game.table ?? t("live.waiting")}`;
export const roundText = ({ name, round, rounds }) => [name, round > 0 && t("live.round", { n: round, of: rounds })].filter(Boolean).join(" · ") || t("live.tournament");
