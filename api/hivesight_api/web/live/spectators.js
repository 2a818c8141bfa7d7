// The read-only pages: a phone's, on which a player finds their table, and one table for OBS.
import { button, field, h, redraw } from "../dom.js";
import { roundClock } from "./clocks.js";
import {
  answersTo,
  byeText,
  byName,
  nameOf,
  pairingsTable,
  resultText,
  roundName,
  seat,
  standingsTable,
  tabs,
  title,
  winners,
} from "./event.js";
import { cameras, followHall, hall, kept, tournaments } from "./hall.js";
import { latest, scores, watchedTable } from "./parts.js";
import { projectorPage } from "./projector.js";
import { joined, named, phrase, score, t } from "./words.js";

const ME = "hivesight-player";
const MOST_FOUND = 8;
const asked = new URLSearchParams(location.search);

function whereAmI(desk, me) {
  const round = desk.schedule.at(-1);
  const pairing = round?.pairings.find(({ players }) => players.includes(me.id));
  const bye = round?.byes.find(({ player }) => player === me.id);
  if (!pairing)
    return h("p", { class: "table-number" }, bye ? byeText(bye) : t(round ? "desk.notPaired" : "desk.notBegun"));
  const others = pairing.players.filter((player) => player !== me.id).map((player) => nameOf(desk, player));
  const game = pairing.games.find((each) => !each.scores);
  const seats = joined(
    pairing.players.map((player) => seat(desk, pairing.players, player)),
    " – ",
  );
  const colour = game && desk.colours[game.players.indexOf(me.id)];
  return [
    pairing.table && h("p", { class: "table-number" }, t("desk.table", { n: pairing.table })),
    h("p", { class: "latest" }, phrase("desk.against", joined(others, ", "))),
    game && h("p", {}, colour ? t(`desk.youPlay.${colour}`) : phrase("desk.starts", nameOf(desk, game.players[0]))),
    resultText(pairing) && h("p", {}, seats, " · ", h("b", {}, resultText(pairing))),
  ];
}

function myCard(desk, me, forget) {
  const [round, place] = [desk.schedule.at(-1), desk.standings[me.id]];
  return h(
    "section",
    { class: "card mine" },
    h("div", { class: "row ends" }, h("h2", {}, named(me.name)), button(t("desk.notMe"), forget, { class: "quiet" })),
    h("p", { class: "faint" }, joined([named(title(desk)), round && roundName(desk, round), roundClock(desk)], " · ")),
    whereAmI(desk, me),
    round && place && h("p", { class: "faint" }, t("desk.myPlace", { rank: place.rank, score: score(place.score) })),
  );
}

function tournamentCard(desk) {
  const round = desk.schedule.at(-1);
  const part = (key, label, body) => h("details", { "data-key": key, open: true }, h("summary", {}, label), body);
  return h(
    "section",
    { class: "card" },
    h("div", { class: "row ends" }, h("h2", {}, named(title(desk))), roundClock(desk)),
    winners(desk),
    round && part("pairings", roundName(desk, round), pairingsTable(desk, round)),
    part("standings", t("desk.standings"), standingsTable(desk)),
  );
}

function phonePage(main) {
  let [chosen, me] = [asked.get("tournament"), localStorage.getItem(ME)];
  const search = h("input", { type: "search", autocomplete: "off", dir: "auto", oninput: () => show() });
  const [found, mine, event, tables] = ["row", "stack", "stack", "hall"].map((kind) => h("div", { class: kind }));
  const finder = h("section", { class: "card", hidden: true }, field(t("desk.findYourTable"), search), found);
  const remember = (key) => {
    me = key;
    localStorage.setItem(ME, key);
    search.value = "";
    show();
  };
  function show() {
    const all = tournaments();
    const everyone = all.flatMap((desk) =>
      byName(desk).map((player) => ({ desk, player, key: `${desk.id} ${player.id}` })),
    );
    const matches = search.value.trim() ? everyone.filter(({ player }) => answersTo(player, search.value)) : [];
    const self = everyone.find(({ key }) => key === me);
    // One who is found is shown at once, with no further tap.
    const shown = self ?? (matches.length === 1 ? matches[0] : null);
    if (shown && !self) localStorage.setItem(ME, shown.key);
    finder.hidden = Boolean(self) || !all.length;
    const choice = ({ desk, player, key }) =>
      button(h("span", {}, joined([named(player.name), all.length > 1 && named(title(desk))], " · ")), () =>
        remember(key),
      );
    redraw(
      found,
      matches.length > 1 && matches.slice(0, MOST_FOUND).map(choice),
      search.value.trim() !== "" && !matches.length && t("desk.nobodyFound"),
    );
    redraw(mine, shown && myCard(shown.desk, shown.player, () => remember("")));
    const desk = hall.tournaments[chosen ?? ""] ?? shown?.desk ?? all[0];
    const choose = (id) => {
      chosen = id;
      show();
    };
    const card =
      desk &&
      kept("event", [desk, all.length], () =>
        h(
          "div",
          { class: "stack" },
          all.length > 1 &&
            tabs(
              "event",
              all.map((each) => [each.id, named(title(each))]),
              desk.id,
              choose,
            ),
          tournamentCard(desk),
        ),
      );
    if (!card?.isConnected) redraw(event, card);
    redraw(tables, cameras().map(watchedTable), !desk && !cameras().length && h("p", {}, t("live.noTables")));
  }
  redraw(main, h("div", { class: "stack" }, finder, mine, event, tables));
  followHall("hall", show);
}

/** `?view=phone` or `?view=projector` overrides the guess from the screen. */
export function spectatorPage(main) {
  const wide = matchMedia("(min-width: 62rem) and (orientation: landscape)").matches;
  return (asked.get("view") ?? (wide ? "projector" : "phone")) === "projector" ? projectorPage(main) : phonePage(main);
}

/** `?table=` takes a camera's name, or its place from 1 in the server's list. */
export function overlayPage(main) {
  const wanted = asked.get("table") ?? "1";
  followHall("hall", () => {
    const table =
      cameras().find(({ name }) => name.toLowerCase() === wanted.toLowerCase()) ??
      cameras().find(({ place }) => place === Number(wanted));
    redraw(main, h("div", { class: "banner" }, table ? [scores(table.game), latest(table.game)] : t("live.noTables")));
  });
}
