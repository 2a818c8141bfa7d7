// What a table's QR code opens: its players, their clock, and a tap for the result.
import { button, h, redraw } from "../dom.js";
import { ask, pageAddress } from "../server.js";
import { face, roundClock } from "./clocks.js";
import { isOpen, nameOf, resultText, roundName, runningTotals, seat, title } from "./event.js";
import { followHall, hall, kept, tournaments } from "./hall.js";
import { Report } from "./result.js";
import { joined, named, phrase, t } from "./words.js";

/** As the server finds it: the pairing that is still playing there, or else the one that did last. */
function seatedAt(number) {
  const found = tournaments().flatMap((desk) =>
    (desk.schedule.at(-1)?.pairings ?? [])
      .filter(({ table }) => table === number)
      .map((pairing) => ({ desk, pairing })),
  );
  return found.find(({ pairing }) => isOpen(pairing)) ?? found[0];
}

function clockButtons(number, desk, game) {
  const press = (side) => ask("POST", `hall/tables/${number}/clock`, { side });
  const one = (player, side) =>
    button([nameOf(desk, player), face(game.match, side, desk.plan.clock_minutes)], () => press(side), {
      class: "press",
      "data-key": `press ${side}`,
    });
  return [h("div", { class: "row even" }, game.players.map(one)), h("p", { class: "faint" }, t("desk.pressHint"))];
}

function gameCard(number, desk, pairing, game, at) {
  const report = new Report(`hall/tables/${number}`, desk, pairing, at);
  const heading = pairing.games.length > 1 && h("h3", {}, t("desk.gameNumber", { n: at + 1 }));
  if (game.scores) {
    const seats = joined(
      game.players.map((player) => seat(desk, game.players, player)),
      " – ",
    );
    const best = game.players.filter((_, side) => game.scores[side] === Math.max(...game.scores));
    const verdict = game.absent.length
      ? resultText({ ...game, games: [game] })
      : best.length > 1
        ? t("live.draw")
        : phrase("live.wins", nameOf(desk, best[0]));
    return h(
      "section",
      { class: "card" },
      heading,
      h("p", {}, seats),
      h("p", { class: "winner" }, verdict),
      !game.absent.length && button(t("desk.takeBack"), report.takeBack, { class: "quiet" }),
    );
  }
  if (game !== pairing.games.find((each) => !each.scores)) return null;
  const totals = runningTotals(game);
  const openSheet = async () => location.assign((await ask("POST", `hall/tables/${number}/sheet`)).url);
  return h(
    "section",
    { class: "card" },
    heading,
    h("p", {}, phrase("desk.starts", nameOf(desk, report.present[0]))),
    desk.plan.clock_minutes && clockButtons(number, desk, game),
    totals &&
      h(
        "p",
        { class: "latest" },
        joined(
          game.players.map((player, side) => [nameOf(desk, player), ` ${totals[side]}`]),
          " · ",
        ),
      ),
    desk.deck && button(t("desk.yourCards"), openSheet, { class: "main" }),
    h("h3", {}, t("desk.whoWon")),
    report.buttons(),
    report.otherWays(),
  );
}

export function tablePage(main) {
  const number = Number(new URLSearchParams(location.search).get("number"));
  followHall("hall", () => {
    const { desk, pairing } = seatedAt(number) ?? {};
    const build = () =>
      h(
        "div",
        { class: "stack narrow" },
        h(
          "div",
          { class: "row ends" },
          h("h2", { class: "table-number" }, t("desk.table", { n: number })),
          desk && roundClock(desk),
        ),
        desk && pairing
          ? [
              h("p", {}, named(title(desk)), " · ", roundName(desk, desk.schedule.at(-1))),
              pairing.games.map((game, at) => gameCard(number, desk, pairing, game, at)),
            ]
          : h("p", { class: "card" }, t("desk.tableFree")),
        h("a", { class: "button", href: pageAddress("live") }, t("desk.allTables")),
      );
    // A redraw would drop the file chooser that a player has open, so other tables' news is left alone.
    const facts = JSON.stringify([
      pairing,
      pairing?.players.map((player) => desk?.players[player].name),
      desk?.plan,
      desk?.round_is_over,
      pairing?.games.map((game) => hall.totals[game.match ?? ""]),
    ]);
    const page = kept("table", [facts], build);
    if (!page.isConnected) redraw(main, page);
  });
}
