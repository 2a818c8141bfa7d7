// The links of the other pages, and the address that they carry.
import { field, h, select, showDialog } from "../../dom.js";
import { address, ask } from "../../server.js";
import { t } from "../words.js";

/** A warning, if phones cannot reach the address that links carry. */
export async function unreachable() {
  const { reachable, addresses } = await ask("GET", "addresses");
  return (
    !reachable &&
    h("p", { class: "bad", role: "alert" }, t(addresses.length > 1 ? "desk.virtualAddress" : "desk.loopback"))
  );
}

/** @param {() => Promise<string>} getLink @param {string | null} code the route of its QR code */
async function showCode(heading, about, getLink, code) {
  const [link, { host, addresses }, warning] = await Promise.all([
    getLink(),
    ask("GET", "addresses"),
    code && unreachable(),
  ]);
  const onchange = async ({ target }) => {
    await ask("PUT", "addresses", { host: target.value });
    await showCode(heading, about, getLink, code);
  };
  const choices = addresses.map((each) => [each.host, `${each.host} (${each.adapter})`]);
  showDialog(
    heading,
    h("p", {}, about),
    warning || null,
    code && h("img", { class: "code", src: address(`${code}?at=${Date.now()}`), alt: t("live.code") }),
    h("a", { href: link, target: "_blank" }, link),
    choices.length > 1 && field(t("desk.address"), select(choices, host, { onchange, "data-key": "address" })),
  );
}

export const showLink = (page) =>
  showCode(
    t(`live.page.${page}`),
    t(`live.about.${page}`),
    async () => (await ask("GET", "links"))[page],
    page === "overlay" ? null : `links/${page}`,
  );

export const showTableLink = (number) =>
  showCode(
    t("desk.table", { n: number }),
    t("desk.scanHint"),
    async () => (await ask("GET", `hall/tables/${number}/link`)).url,
    `hall/tables/${number}/code`,
  );
