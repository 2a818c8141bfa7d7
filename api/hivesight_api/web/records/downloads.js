// A match's replay, and for Hive its record and the link to an analysis.
/** @import { Schemas } from "../api.d.ts" */
import { h, linkButton, redraw } from "../dom.js";
import { address, ask, pageAddress } from "../server.js";
import { analysisLink, gameString, remarks } from "./forms.js";
import { t } from "./words.js";

/** @param {string} id */
export const replayAddress = (id) => pageAddress(`replay?match=${encodeURIComponent(id)}`);

/** The last match's record, since a view is drawn anew far more often than its match changes. */
let kept = { key: "", record: /** @type {Promise<Schemas["Export"] | null>} */ (Promise.resolve(null)) };

/** @param {{ id: string, version: number }} match */
function recordOf({ id, version }) {
  const key = `${id} ${version}`;
  const forget = () => {
    kept.key = "";
    return null;
  };
  if (kept.key !== key) kept = { key, record: ask("GET", `matches/${id}/record`).catch(forget) };
  return kept.record;
}

/** @param {{ id: string, version: number, game: string }} match */
export function matchDownloads(match, { replay = true } = {}) {
  const written = match.game === "hive";
  const links = [
    replay && linkButton(t("replay.open"), replayAddress(match.id)),
    written && linkButton(t("record.pgn"), address(`matches/${match.id}/record.pgn`), { download: "" }),
  ];
  const row = h("div", { class: "row even" }, links);
  const more = h("div", { class: "stack", hidden: true });
  const show = (/** @type {Schemas["Export"] | null} */ record) => {
    if (!record) return;
    const { link, onward, legal, uhp } = record;
    if (link) row.append(analysisLink(t(legal ? "record.analyse" : "record.analyseBefore"), link));
    if (onward?.link) row.append(analysisLink(t("record.analyseOnward"), onward.link));
    redraw(
      more,
      remarks(record),
      onward?.link && h("p", { class: "faint" }, t("record.onward")),
      uhp && gameString(uhp),
    );
    more.hidden = !more.hasChildNodes();
  };
  if (written) recordOf(match).then(show);
  return h("div", { class: "stack", hidden: !(replay || written) }, row, more);
}
