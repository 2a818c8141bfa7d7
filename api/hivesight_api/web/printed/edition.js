// The user's own edition, from a form or a file. This browser remembers it for photos and for new matches.
import { button, closeDialog, form, h, redraw, showDialog } from "../dom.js";
import { buttonRow, filePicker } from "../page/parts.js";
import { choices, choose, refresh } from "../page/state.js";
import { ask } from "../server.js";
import { editionControls } from "./edition-form.js";
import { t } from "./words.js";

export const withEdition = (query) =>
  new URLSearchParams({ ...query, ...(choices.edition && { edition: JSON.stringify(choices.edition.keys) }) });

function use(edition) {
  choose({ edition });
  refresh();
}

/** Part of a form, folded away. `editionFrom` gives what was set in it. */
export function editionFields(game, agreed = choices.edition?.keys, open = false) {
  const kept = h("input", { type: "hidden", name: "edition", value: JSON.stringify(agreed ?? null) });
  const controls = h("div", {});
  const ontoggle = async () => {
    if (controls.children.length) return;
    const keys = /** @type {any} */ (structuredClone(agreed) ?? (await ask("GET", "editions/usual")));
    const changed = () => kept.setAttribute("value", JSON.stringify(keys));
    redraw(controls, editionControls(game, keys[game], changed));
  };
  return h("details", { ontoggle, open, "data-key": "edition" }, h("summary", {}, t("yourBox")), kept, controls);
}

/** @param {FormData} data */
export const editionFrom = (data) => ({ edition: JSON.parse(String(data.get("edition"))) });

function editBox(game) {
  const save = async (data) => {
    const file = new Blob([JSON.stringify(editionFrom(data).edition ?? {})]);
    use({ name: t("yourBox"), keys: await ask("POST", "editions", file) });
    closeDialog();
  };
  const fields = editionFields(game, undefined, true);
  showDialog(t(`game.${game}`), form(save, fields, h("button", { class: "main pinned" }, t("save"))));
}

export function editionPicker(game) {
  const input = filePicker({}, async (file) => use({ name: file.name, keys: await ask("POST", "editions", file) }));
  return buttonRow(
    button(t("yourBox"), () => editBox(game), { "data-key": `box-${game}` }),
    choices.edition
      ? button(t("dropEdition", { name: choices.edition.name }), () => use(null), { "data-key": `edition-${game}` })
      : [button(t("useEdition"), () => input.click(), { "data-key": `edition-${game}` }), input],
  );
}
