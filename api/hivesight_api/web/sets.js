// Learned sets.
import { button, field, form, h } from "./dom.js";
import { ask } from "./server.js";
import { choices, choose, refresh } from "./state.js";
import { t } from "./words.js";

function use(set) {
  choose({ set: set?.name ?? null });
  refresh();
}

function setRow(set) {
  const path = `sets/${encodeURIComponent(set.name)}`;
  const inUse = set.name === (choices.set ?? t("mySet"));
  const examples = Object.values(set.examples).reduce((sum, count) => sum + count);
  const remove = () => confirm(t("reallyDelete")) && ask("DELETE", path).then(() => (inUse ? use(null) : refresh()));
  return h("li", { class: "card" },
    h("div", { class: "row ends" }, h("h3", {}, set.name), h("p", { class: "faint" }, t("examples", { n: examples }))),
    h("div", { class: "row even" },
      button(t(inUse ? "inUse" : "use"), () => use(set), { "aria-pressed": inUse, "data-key": path }),
      h("a", { class: "button", href: `/v1/${path}`, download: "" }, t("export")),
      button(t("delete"), remove)));
}

export async function setsView() {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    const sent = file && ask("POST", "set-imports", file).finally(() => (target.value = ""));
    if (sent) use(await sent);
  };
  const file = h("input", { type: "file", accept: ".json", hidden: true, onchange });
  return h("div", { class: "stack narrow" },
    h("section", { class: "card" }, h("h2", {}, t("sets")), h("p", { class: "faint" }, t("setsHint"))),
    h("ul", { class: "stack" }, (await ask("GET", "sets")).map(setRow)),
    h("section", { class: "card" },
      form(async (data) => use(await ask("POST", "sets", { name: data.get("name") })),
        field(t("newSet"), h("input", { name: "name", required: true, maxlength: 60, autocomplete: "off" })),
        h("div", { class: "row even" }, h("button", { class: "main" }, t("create")), button(t("import"), () => file.click()), file))),
    h("a", { class: "button", href: "/v1/labelled.zip", download: "" }, t("exportPhotos")));
}
