// Taking a list of players: typed, pasted or from a file. What was understood is shown before anyone is entered.
import { button, field, h, redraw } from "../../dom.js";
import { ask } from "../../server.js";
import { joined, named, phrase, t } from "../words.js";

const TYPING_MS = 300;

/** A list as text that reads back as the same list. */
function written(players) {
  const members = Math.max(...players.map((player) => player.members.length));
  const quoted = (text) => (String(text).includes('"') ? `"${String(text).replaceAll('"', '""')}"` : text);
  const header = members
    ? ["Team", "Rating", ...Array.from({ length: members }, (_, at) => `Player ${at + 1}`)]
    : ["Name", "Rating"];
  return [header, ...players.map(({ name, rating, members }) => [name, rating ?? "", ...members])]
    .map((cells) => cells.map(quoted).join("\t"))
    .join("\n");
}

/** @param {() => boolean} teams */
export function entryList(teams) {
  let timer;
  const read = (blob) => ask("POST", `entry-lists?teams=${teams()}`, blob);
  const preview = h("div", { class: "preview", role: "status" });
  const players = async () =>
    area.value.trim() ? await read(new Blob([area.value])) : { players: [], duplicates: [] };
  async function check() {
    const text = area.value;
    const found = await players().catch((failure) => failure);
    if (text !== area.value) return;
    if (!found.players) return redraw(preview, h("p", { class: "bad" }, found.message));
    const names = found.players.map(({ name, rating }) => [named(name), rating !== null && ` (${rating})`]);
    redraw(
      preview,
      found.duplicates.length > 0 &&
        h("p", { class: "bad" }, phrase("desk.twice", joined(found.duplicates.map(named), ", "))),
      names.length > 0 &&
        h("p", { class: "faint" }, h("b", {}, t("desk.found", { n: names.length })), " ", joined(names, "; ")),
    );
  }
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(check, TYPING_MS);
  };
  const area = h("textarea", { rows: 5, oninput });
  const onchange = async () => {
    const [chosen] = file.files ?? [];
    const found = chosen && (await read(chosen).finally(() => Object.assign(file, { value: "" })));
    if (found) area.value = written(found.players);
    await check();
  };
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,text/csv,text/plain", hidden: true, onchange });
  const element = h(
    "div",
    { class: "stack" },
    field(t("live.players"), area),
    h(
      "div",
      { class: "row" },
      button(t("desk.import"), () => file.click()),
      file,
    ),
    preview,
  );
  return { element, check, players: async () => (await players()).players };
}
