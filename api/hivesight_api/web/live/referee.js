// The referee's page: the tournaments' desk, and beside it every camera.
import { button, closeDialog, h, linkButton, redraw, showDialog } from "../dom.js";
import { ask, pageAddress } from "../server.js";
import { when } from "../words.js";
import { addPhoneTable, cameraCards } from "./desk/cameras.js";
import { isBusy } from "./desk/draft.js";
import { showLink } from "./desk/links.js";
import { newTournament } from "./desk/plan.js";
import { tournamentCard } from "./desk/tournament.js";
import { tabs, title } from "./event.js";
import { cameras, followHall, hall, kept, tournaments } from "./hall.js";
import { gameName } from "./parts.js";
import { named, t } from "./words.js";

async function showAll(open) {
  const all = await ask("GET", "tournaments?limit=100");
  const choose = async (id) => {
    await ask("PATCH", `tournaments/${id}`, { put_away: false });
    closeDialog();
    open(id, "round");
  };
  const line = (each) =>
    h(
      "li",
      {},
      button(
        [named(each.name || gameName(each)), h("small", { class: "faint" }, when(each.created))],
        () => choose(each.id),
        { class: "line" },
      ),
    );
  showDialog(t("desk.allTournaments"), all.length ? h("ul", {}, all.map(line)) : h("p", {}, t("desk.noTournament")));
}

export function refereePage(main) {
  // In the address, so that a reload comes back to the same place.
  const [id, tab] = location.hash.slice(1).split("/");
  let view = { id, tab, round: null };
  const go = (changes) => {
    view = { ...view, ...changes };
    history.replaceState(null, "", `#${view.id}/${view.tab ?? "round"}`);
    show();
  };
  const open = (id, tab) => go({ id, tab, round: null });
  const [alerts, switcher, event, tables] = ["alerts", "", "stack", "hall"].map((kind) => h("div", { class: kind }));
  function show() {
    const all = tournaments();
    const desk = hall.tournaments[view.id] ?? all[0];
    // A tournament that another phone starts must not take over this screen.
    view.id ||= desk?.id;
    redraw(
      switcher,
      all.length > 1 &&
        tabs(
          "event",
          all.map((each) => [each.id, named(title(each))]),
          desk.id,
          (id) => open(id, view.tab),
        ),
    );
    const beside = JSON.stringify([hall.totals, cameras().map(({ number, game }) => [game.id, isBusy(number)])]);
    const card = desk && kept("desk", [desk, view, beside], () => tournamentCard(desk, view, go));
    if (!card?.isConnected)
      redraw(event, card ?? (!cameras().length && h("p", { class: "card" }, t("desk.noTournament"))));
    cameraCards(tables);
    const count = cameras().reduce((sum, { game }) => sum + game.alerts.length, 0);
    redraw(
      alerts,
      desk &&
        count > 0 &&
        button(t("desk.alerts", { n: count }), () => tables.querySelector(".doubts")?.scrollIntoView(), {
          class: "doubts",
        }),
    );
  }
  const tools = h(
    "div",
    { class: "row" },
    button(t("live.newTournament"), () => newTournament(open)),
    button(t("live.addPhone"), addPhoneTable),
    linkButton(t("live.setUp"), pageAddress("setup"), { class: "button quiet" }),
    button(t("desk.allTournaments"), () => showAll(open), { class: "quiet" }),
    ["live", "overlay", "referee"].map((page) =>
      button(t(`live.page.${page}`), () => showLink(page), { class: "quiet" }),
    ),
  );
  redraw(main, h("div", { class: "stack" }, tools, alerts, switcher, h("div", { class: "floor" }, event, tables)));
  followHall("hall/desk", show);
}
