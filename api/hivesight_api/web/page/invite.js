// Bringing other phones in.
import { field, h, linkButton, select } from "../dom.js";
import { address, ask } from "../server.js";
import { t } from "../words.js";
import { card, note } from "./parts.js";
import { refresh } from "./state.js";

const isLocal = (link) => /^(127\.|localhost$|\[::1\]$)/.test(new URL(link).hostname);

/** A link to pass on, as text that one tap selects. @param {string} link */
export const linkField = (link) =>
  field(t("orThisLink"), h("input", { readonly: true, value: link, onfocus: ({ target }) => target.select() }));

export async function inviteView() {
  const [{ home }, { host, addresses }] = await Promise.all([ask("GET", "links"), ask("GET", "addresses")]);
  const choose = ({ target }) => ask("PUT", "addresses", { host: target.value }).then(refresh);
  const options = addresses.map((each) => [each.host, `${each.host} (${each.adapter})`]);
  const reachable = [
    h("p", {}, t("inviteHint")),
    h("img", { class: "code", src: address(`links/home?at=${encodeURIComponent(host)}`), alt: t("qrCode") }),
    linkField(home),
    options.length > 1 && field(t("otherAddress"), select(options, host, { onchange: choose, "data-key": "host" })),
    note(t("homeScreenHint")),
  ];
  return h(
    "div",
    { class: "stack narrow" },
    card(t("invite"), isLocal(home) ? h("p", {}, t("onlyThisComputer")) : reachable),
    linkButton(t("useHere"), "#home"),
  );
}
