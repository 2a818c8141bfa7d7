// The user's own edition file, which this browser remembers.
import { button, h } from "../dom.js";
import { choices, choose, refresh } from "../page/state.js";
import { ask } from "../server.js";
import { t } from "../words.js";

export const withEdition = (query) =>
  new URLSearchParams({ ...query, ...(choices.edition && { edition: JSON.stringify(choices.edition.keys) }) });

function use(edition) {
  choose({ edition });
  refresh();
}

export function editionPicker() {
  if (choices.edition)
    return button(t("dropEdition", { name: choices.edition.name }), () => use(null), { "data-key": "edition" });
  const onchange = async () => {
    const file = input.files?.[0];
    input.value = ""; // so that the same file can be chosen again once it is mended
    if (file) use({ name: file.name, keys: await ask("POST", "editions", file) });
  };
  const input = h("input", { type: "file", onchange });
  return button(t("useEdition"), () => input.click(), { "data-key": "edition" });
}
