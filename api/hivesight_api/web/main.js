// Shows the screen that the address names.
import { clearProblem, closeDialog, find, guarded, h, redraw } from "./dom.js";
import { matchToResume } from "./match/current.js";
import { matchView } from "./match/view.js";
import { historyView } from "./page/history.js";
import { homeView } from "./page/home.js";
import { inviteView } from "./page/invite.js";
import { moreView } from "./page/more.js";
import { troubleCard } from "./page/parts.js";
import { may } from "./page/rights.js";
import { setsView, setView } from "./page/sets.js";
import { choices } from "./page/state.js";
import { takePhotos } from "./page/upload.js";
import { photoView } from "./photo/view.js";
import { t } from "./words.js";

/**
 * @typedef {object} Visit
 * @property {string[]} path the parts of the address after the screen's name
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal aborted when the user moves on
 */

/** @type {Map<string, (visit: Visit) => Element | Promise<Element>>} */
const SCREENS = new Map(
  Object.entries({
    home: (visit) => (may.browse || !choices.match ? homeView(visit) : matchView({ ...visit, path: [choices.match] })),
    reading: (visit) => photoView(visit, visit.path[0]),
    match: (visit) => (visit.path[1] ? photoView(visit, visit.path[1], visit.path[0]) : matchView(visit)),
    bees: matchView, // links that were saved before every game's score was a match
    history: historyView,
    more: moreView,
    sets: (visit) => (visit.path[0] ? setView(visit) : setsView()),
    invite: inviteView,
  }),
);
const main = find("main");
let visiting = new AbortController();

function drawNav(screen) {
  const link = (name, path = name) =>
    h("a", { href: `#${path}`, "aria-current": name === screen ? "page" : null, "data-key": name }, t(`nav.${name}`));
  const back = choices.match && link("match", `match/${choices.match}`);
  redraw(find("nav"), back, may.browse && [link("history"), link("more")]);
}

const show = guarded(async (event) => {
  visiting.abort();
  visiting = new AbortController();
  const { signal } = visiting;
  const [place, query] = location.hash.slice(1).split("?");
  const [screen, ...path] = place.split("/");
  const moved = event?.type === "hashchange";
  if (moved) {
    closeDialog();
    clearProblem();
  }
  let view;
  try {
    view = await (SCREENS.get(screen) ?? homeView)({ path, query: new URLSearchParams(query), signal });
  } catch (error) {
    view = troubleCard(error, signal);
  }
  if (signal.aborted) return;
  drawNav(screen);
  redraw(main, view);
  if (!moved) return;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});

/** Where a link without a screen leads: to what it names, or to the match that is being played. */
async function landing() {
  const asked = new URLSearchParams(location.search);
  if (asked.has("invite")) return "#invite";
  const match = asked.get("match") ?? (may.browse ? await matchToResume().catch(() => choices.match) : choices.match);
  return match ? `#match/${encodeURIComponent(match)}` : "#home";
}

if (["", "#home", "#photo", "#sheet", "#bees"].includes(location.hash)) {
  history.replaceState(null, "", location.pathname + (await landing()));
}
addEventListener("hashchange", show);
addEventListener("refresh", show);
await show();
guarded(takePhotos)();
