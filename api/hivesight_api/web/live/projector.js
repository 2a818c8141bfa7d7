// The screen in the hall. Nobody scrolls it, so what does not fit is shown a page at a time.
import { h, redraw } from "../dom.js";
import { roundClock } from "./clocks.js";
import {
  byeText,
  listed,
  mark,
  nameOf,
  ranked,
  resultText,
  roundName,
  seat,
  tieBreaks,
  title,
  winners,
} from "./event.js";
import { cameras, followHall, hall, kept, tournaments } from "./hall.js";
import { watchedTable } from "./parts.js";
import { named, score, t } from "./words.js";

const PAGE_MS = 10_000;
// In hundredths of the screen's height. At the lowest, a column holds 32 lines: 64 players' pairings.
const LINE = { lowest: 2.55, highest: 6 };
const CAMERAS = { beside: 2, alone: 6 }; // on one page, beside a tournament and without one

/** A list that lays itself out in as few columns as will do, each at least `narrowest` lines' heights wide. */
function panel(heading, lines, narrowest) {
  const [list, count] = [h("ol"), h("span", { class: "faint" })];
  const element = h("section", { class: "panel" }, h("h3", {}, heading, count), list);
  const turnTo = (page) => {
    const [unit, { width, height }] = [innerHeight / 100, list.getBoundingClientRect()];
    const most = {
      rows: Math.max(Math.floor(height / (LINE.lowest * unit)), 1),
      columns: Math.max(Math.floor(width / (narrowest * LINE.lowest * unit)), 1),
    };
    const pages = Math.max(Math.ceil(lines.length / (most.rows * most.columns)), 1);
    const each = Math.ceil(lines.length / pages);
    const columns = Math.max(Math.ceil(each / most.rows), 1);
    const rows = Math.max(Math.ceil(each / columns), 1);
    list.style.setProperty("--rows", String(rows));
    list.style.setProperty("--line", `${Math.min(height / rows, LINE.highest * unit, width / columns / narrowest)}px`);
    list.replaceChildren(...lines.slice((page % pages) * each, ((page % pages) + 1) * each));
    count.textContent = pages > 1 ? ` ${(page % pages) + 1}/${pages}` : "";
    return pages;
  };
  return { element, turnTo };
}

const cell = (kind, ...children) => h("span", { class: kind }, children);

function pairingLines(desk, round) {
  const line = (pairing) => {
    const seats = pairing.players.map((player) => seat(desk, pairing.players, player));
    const body =
      seats.length === 2
        ? [cell("who", seats[0]), cell("result", resultText(pairing) || "–"), cell("who", seats[1])]
        : pairing.players.map((player, at) => cell("who", h("b", {}, mark(pairing, player)), " ", seats[at]));
    return h("li", {}, cell("number", pairing.table), body);
  };
  const rest = (bye) =>
    h("li", {}, cell("number"), cell("who", nameOf(desk, bye.player)), cell("result", byeText(bye)), cell("who"));
  return [...round.pairings.map(line), ...round.byes.map(rest)];
}

function standingLines(desk) {
  const [tie] = tieBreaks(desk);
  return ranked(desk).map((row) =>
    h(
      "li",
      {},
      cell("number", row.rank),
      cell("who", listed(desk, row.player)),
      cell("figure", score(row.score)),
      tie && cell("figure faint", score(row.tie_breaks[tie] ?? 0)),
    ),
  );
}

function board(desk) {
  const [round, [tie]] = [desk.schedule.at(-1), tieBreaks(desk)];
  const legend = h("span", { class: "faint legend" }, t("live.column.score"), tie && ` · ${t(`desk.tie.${tie}`)}`);
  const panels = [
    ...(round ? [panel(t("desk.pairings"), pairingLines(desk, round), 9 * desk.plan.table_size)] : []),
    panel(round ? [t("desk.standings"), legend] : t("desk.players"), standingLines(desk), 13),
  ];
  const head = h(
    "div",
    { class: "head" },
    h("h2", {}, named(title(desk)), round && ` · ${roundName(desk, round)}`),
    winners(desk) ?? roundClock(desk),
  );
  return {
    panels,
    element: h(
      "div",
      { class: "board" },
      head,
      h(
        "div",
        { class: "panels" },
        panels.map(({ element }) => element),
      ),
    ),
  };
}

/** `?tournament=` keeps to one. Without it, those of the hall take turns. */
export function projectorPage(main) {
  const asked = new URLSearchParams(location.search).get("tournament") ?? "";
  const [event, side] = [h("div", { class: "event" }), h("div", { class: "filmed" })];
  let [turn, page, pages, ticks] = [0, 0, 1, 0];
  function show(turned) {
    const all = hall.tournaments[asked] ? [hall.tournaments[asked]] : tournaments();
    const desk = all[turn % all.length];
    const filmed = cameras().filter(
      ({ game }) => !desk || game.tournament === desk.id || (!game.tournament && game.moves.length > 0),
    );
    const each = desk ? CAMERAS.beside : CAMERAS.alone;
    const first = (ticks % Math.ceil(filmed.length / each)) * each;
    const before = side.childElementCount;
    redraw(
      side,
      filmed.slice(first, first + each).map(watchedTable),
      !desk && !filmed.length && h("p", {}, t("live.noTables")),
    );
    const shown = desk && kept("board", [desk], () => board(desk));
    if (shown?.element.isConnected && !turned && before === side.childElementCount) return;
    redraw(event, shown?.element);
    pages = Math.max(1, ...(shown?.panels.map((list) => list.turnTo(page)) ?? []));
  }
  document.documentElement.classList.add("projector");
  redraw(main, event, side, h("a", { class: "to-phone", href: "?view=phone" }, t("desk.findYourTable")));
  followHall("hall", show);
  addEventListener("resize", () => show(true));
  setInterval(() => {
    [ticks, page] = [ticks + 1, (page + 1) % pages];
    turn += page === 0 ? 1 : 0;
    show(true);
  }, PAGE_MS);
}
