// Learned sets: which is in use, what each knows, and taking things out.
/** @import { Schemas } from "../api.d.ts" */
import { button, closeDialog, confirmFirst, field, form, h, linkButton, redraw, showDialog } from "../dom.js";
import { address, ask } from "../server.js";
import { t } from "../words.js";
import { buttonRow, card, filePicker, foldedCard, note } from "./parts.js";
import { may } from "./rights.js";
import { choices, choose, go, refresh } from "./state.js";

const LABELS = { symbol: "symbol", power: "power", piece: "insect" }; // by kind, the prefix of its labels' text

/** @param {string} name */
export const setLink = (name) => `#sets/${encodeURIComponent(name)}`;
/** @param {Schemas["SetSummary"]} set */
const size = (set) => t("examples", { n: Object.values(set.examples).reduce((sum, count) => sum + count) });
const nameField = (label, value = "") =>
  field(label, h("input", { name: "name", value, required: true, maxlength: 60, autocomplete: "off" }));
/** @param {FormData} data */
const typedName = (data) => String(data.get("name"));

/** The set that every phone reads with. The first photo makes one. Null where this link gives no access to sets. */
export async function setInUse(/** @type {AbortSignal | undefined} */ signal = undefined) {
  if (!may.browse) return null;
  const known = choices.set ? null : await ask("GET", "set-in-use", undefined, null, { signal });
  const set = known ?? (await ask("PUT", "set-in-use", { name: choices.set ?? t("mySet") }, null, { signal }));
  choose({ set: null });
  return set;
}

/** @param {string} name */
async function use(name) {
  await ask("PUT", "set-in-use", { name });
  choose({ set: null });
  closeDialog();
  refresh();
}

/** @param {File} file @param {string} [name] */
async function importSet(file, name) {
  try {
    const query = new URLSearchParams(name === undefined ? {} : { set: name });
    await use((await ask("POST", `set-imports?${query}`, file)).name);
  } catch (failure) {
    if (failure.reason !== "name-taken" || name !== undefined) throw failure;
    const retry = (data) => importSet(file, typedName(data));
    const submit = h("button", { class: "main" }, t("import"));
    showDialog(t("import"), note(t("importClash")), form(retry, nameField(t("setName"), failure.values.name), submit));
  }
}

export async function setsView() {
  const [sets, inUse] = await Promise.all([ask("GET", "sets"), ask("GET", "set-in-use")]);
  const row = (/** @type {Schemas["SetSummary"]} */ set) => {
    const used = set.name === inUse?.name;
    const toggle = button(t(used ? "inUse" : "use"), () => use(set.name), {
      "aria-pressed": used,
      "data-key": `set-${set.name}`,
    });
    return h(
      "li",
      { class: "card" },
      h("div", { class: "row ends" }, h("h3", {}, set.name), note(size(set))),
      buttonRow(toggle, linkButton(t("whatItKnows"), setLink(set.name))),
    );
  };
  const picker = filePicker({ accept: ".json,application/json" }, importSet);
  const actions = buttonRow(
    h("button", { class: "main" }, t("create")),
    button(t("import"), () => picker.click()),
    picker,
  );
  return h(
    "div",
    { class: "stack narrow" },
    card(t("sets"), note(t("setsHint"))),
    h("ul", { class: "stack" }, sets.map(row)),
    card(
      null,
      form((data) => use(typedName(data)), nameField(t("newSet")), actions),
    ),
    linkButton(t("exportPhotos"), address("labelled.zip"), { download: "" }),
  );
}

/** @param {string} name */
function setActions(name) {
  const path = encodeURIComponent(name);
  const rename = async (data) => {
    const set = await ask("PATCH", `sets/${path}`, { name: typedName(data) });
    closeDialog();
    location.replace(setLink(set.name));
  };
  const remove = () => ask("DELETE", `sets/${path}`).then(() => go("#sets"));
  const save = h("button", { class: "main" }, t("save"));
  return buttonRow(
    button(t("rename"), () => showDialog(t("rename"), form(rename, nameField(t("setName"), name), save))),
    linkButton(t("export"), address(`sets/${path}`), { download: `${name}.json` }),
    button(t("delete"), () => confirmFirst(t("deleteSet"), t("delete"), remove)),
  );
}

/** What one set knows, by label. @param {import("../main.js").Visit} visit */
export async function setView({ path: [path] }) {
  const examples = await ask("GET", `sets/${path}/examples`);
  const [name, picked] = [decodeURIComponent(path), new Set()];
  const labelOf = ({ kind, label }) => `${t(LABELS[kind])}: ${t(`${LABELS[kind]}.${label || null}`)}`;
  const takeOut = (ids) =>
    confirmFirst(t("takeOutExamples", { n: ids.length }), t("takeOutOfSet"), () =>
      ask("POST", `sets/${path}/forget`, { examples: ids }).then(refresh),
    );
  const group = (label) => {
    const ids = examples.filter((example) => labelOf(example) === label).map(({ id }) => id);
    const actions = buttonRow();
    const drawActions = () => {
      const chosen = ids.filter((id) => picked.has(id));
      const some = button(t("takeOutChosen"), () => takeOut(chosen), { disabled: !chosen.length });
      redraw(
        actions,
        some,
        button(t("takeOutAll"), () => takeOut(ids)),
      );
    };
    const crop = (id, index) => {
      const toggle = () => {
        if (!picked.delete(id)) picked.add(id);
        made.setAttribute("aria-pressed", String(picked.has(id)));
        drawActions();
      };
      const alt = t("example", { n: index + 1 });
      const image = h("img", { loading: "lazy", src: address(`sets/${path}/examples/${id}`), alt });
      const made = button(image, toggle, { "aria-pressed": false });
      return made;
    };
    drawActions();
    return foldedCard(label, `${label} (${ids.length})`, h("div", { class: "examples" }, ids.map(crop)), actions);
  };
  const labels = [...new Set(examples.map(labelOf))].sort();
  return h(
    "div",
    { class: "stack narrow" },
    card(name, note(t(examples.length ? "examplesHint" : "knowsNothing")), setActions(name)),
    labels.map(group),
    linkButton(t("sets"), "#sets"),
  );
}
