// Steps through the match that the address names, or offers a choice of matches.
import { find, guarded, h, linkButton, redraw } from "../dom.js";
import { subscribe } from "../feed.js";
import { replayAddress } from "../records/downloads.js";
import { importPanel } from "../records/import.js";
import { t } from "../records/words.js";
import { ask } from "../server.js";
import { when } from "../words.js";
import { titleOf } from "./moves.js";
import { Replay } from "./replay.js";

const main = find("main");
const query = new URLSearchParams(location.search);

async function choice() {
  const matches = await ask("GET", "matches?limit=50");
  const link = (match) =>
    h("li", { class: "stack" }, linkButton(`${titleOf(match)} · ${when(match.created)}`, replayAddress(match.id)));
  const list = h(
    "section",
    { class: "card" },
    h("h2", {}, t("replay.choose")),
    h("ul", { class: "stack" }, matches.map(link)),
  );
  redraw(main, h("div", { class: "stack narrow" }, matches.length > 0 && list, importPanel()));
}

async function show() {
  const id = encodeURIComponent(query.get("match") ?? "");
  if (!id) return choice();
  const match = await ask("GET", `matches/${id}`).catch(async (failure) => {
    if (failure.code === "not-found") await choice();
    throw failure;
  });
  const replay = new Replay(match, query.get("move"));
  redraw(main, replay.element);
  await replay.draw();
  subscribe(
    `matches/${id}/feed`,
    guarded((now) => now.error || replay.update(now)),
  );
}

guarded(show)();
