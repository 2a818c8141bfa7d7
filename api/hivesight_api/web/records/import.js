// A written game of Hive, from a file or pasted, as a match.
import { button, field, form, h, linkButton, redraw } from "../dom.js";
import { Failure } from "../failure.js";
import { filePicker } from "../page/parts.js";
import { ask } from "../server.js";
import { replayAddress } from "./downloads.js";
import { remarks } from "./forms.js";
import { t } from "./words.js";

const openReplay = (/** @type {string} */ id) => location.assign(replayAddress(id));

/** Whether a dropped file is for `importRecord`. @param {File} file */
export const isRecord = (file) => /\.(pgn|uhp|txt)$/i.test(file.name);

/** @param {Blob} file */
export const importRecord = (file) => ask("POST", "record-imports", file);

/** @param {{ onMatch?: (id: string) => unknown }} [options] `onMatch` gets a lone game that needs no remark */
export function importPanel({ onMatch = openReplay } = {}) {
  const results = h("div", { class: "stack", "aria-live": "polite" });
  const send = async (/** @type {Blob} */ file) => {
    redraw(results);
    const games = await importRecord(file);
    if (games.length === 1 && games[0].record.legal && !games[0].record.notes.length) return onMatch(games[0].match);
    const shown = ({ match, record }) => {
      const players = ["White", "Black"].map((side) => record.tags[side] || t(`side.${side}`)).join(" – ");
      const open = linkButton(t("replay.open"), replayAddress(match));
      return [h("div", { class: "row ends" }, h("b", {}, players), open), remarks(record)];
    };
    redraw(results, h("p", {}, t("import.done", { n: games.length })), games.map(shown));
  };
  // No `accept`: phones grey out files whose ending they do not know.
  const picker = filePicker({}, send);
  const pasted = (/** @type {FormData} */ data) => {
    const text = String(data.get("record"));
    if (!text.trim()) throw new Failure({ code: "bad-request", reason: "not-a-record" });
    return send(new Blob([text]));
  };
  return h(
    "section",
    { class: "card" },
    h("h2", {}, t("import.title")),
    h("p", { class: "faint" }, t("import.help")),
    button(t("import.file"), () => picker.click()),
    picker,
    form(
      pasted,
      field(t("import.paste"), h("textarea", { name: "record", rows: 3, spellcheck: "false", "data-key": "record" })),
      h("button", {}, t("import.send")),
    ),
    results,
  );
}
