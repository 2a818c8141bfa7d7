// The set-up view: what each table's camera sees, the tiles' size in it, and what to change.
/** @import { Schemas } from "../api.d.ts" */
import { find, h, linkButton, redraw, showDialog, svg } from "../dom.js";
import { address, ask, pageAddress } from "../server.js";
import { findings, t, update } from "./words.js";

export { troubleText } from "./words.js";

const REFRESH_MS = 1000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** The QR code with which a phone films the table. It is fetched when it is opened. @param {string} id */
function invitation(id) {
  const body = h("div");
  const ontoggle = async () => {
    if (!details.open) return;
    const { url } = await ask("GET", `tables/${id}/link`);
    redraw(
      body,
      h("p", {}, t("camera.aboutCode")),
      LOOPBACK.test(new URL(url).hostname) && h("p", { class: "bad" }, t("camera.loopback")),
      h("img", { src: address(`tables/${id}/code?at=${Date.now()}`), alt: t("camera.code") }),
      h("a", { href: url, target: "_blank" }, url),
    );
  };
  const details = h("details", { class: "invitation", ontoggle }, h("summary", {}, t("camera.title")), body);
  return details;
}

/** One camera's parts, and a function that brings them up to date. @param {Schemas["CameraView"]} first */
function cameraView(first) {
  const image = h("img", { alt: t("camera.picture"), onload: () => sight.removeAttribute("hidden") });
  const marks = svg("svg", { "aria-hidden": "true" });
  const sight = h("div", { class: "sight", hidden: true }, image, marks);
  const [facts, found] = [h("p", { class: "faint" }), h("ul", { class: "findings", role: "status" })];
  const code = first.source === "phone" ? invitation(first.id) : null;
  let wasDead;

  /** @param {Schemas["CameraView"]} camera */
  function show(camera) {
    const { size, rate, status, tiles, tile_size } = camera;
    const dead = status === "dead";
    if (size && image.complete && (status === "live" || sight.hidden)) {
      image.src = address(`tables/${camera.id}/frame?at=${Date.now()}`);
    }
    sight.classList.toggle("stale", dead);
    if (size) marks.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    marks.replaceChildren(...tiles.map(([cx, cy]) => svg("circle", { cx, cy, r: (tile_size ?? 0) * 0.4 })));
    const speed = rate && status === "live" && t("camera.rate", { n: Math.round(rate) });
    facts.textContent = [code ? t("camera.phone") : camera.source, size?.join(" × "), speed]
      .filter(Boolean)
      .join(" · ");
    update(found, size || camera.outage ? findings(camera) : h("li", {}, t("camera.waiting")));
    if (code && dead !== wasDead) code.open = dead;
    wasDead = dead;
  }
  return { parts: h("div", { class: "stack" }, facts, sight, found, code), show };
}

/** Calls `show` with every camera each second, or with null when the server is out of reach, for as long as `wanted()`. */
async function poll(wanted, show) {
  while (wanted()) {
    if (!document.hidden) show(await ask("GET", "cameras").catch(() => null));
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

/** One table's camera, in a dialog. @param {{ id: string, name: string }} table */
export async function showSetup({ id, name }) {
  const own = (cameras) => cameras?.find((camera) => camera.id === id);
  const { parts, show } = cameraView(own(await ask("GET", "cameras")));
  showDialog(name, parts);
  poll(
    () => parts.isConnected && find("dialog").hasAttribute("open"),
    (cameras) => own(cameras) && show(own(cameras)),
  );
}

/** @param {Element} main */
export function setupPage(main) {
  const [views, grid] = [new Map(), h("div", { class: "cameras" })];
  const note = h("p", { class: "bad", role: "status" });
  const head = h(
    "div",
    { class: "row ends" },
    h("h2", {}, t("camera.setup")),
    linkButton(t("camera.referee"), pageAddress("referee")),
  );
  redraw(main, h("div", { class: "stack" }, head, h("p", { class: "faint" }, t("camera.aboutSetup")), note, grid));

  /** @param {Schemas["CameraView"]} camera */
  function card(camera) {
    if (!views.has(camera.id)) {
      const { parts, show } = cameraView(camera);
      views.set(camera.id, { show, element: h("section", { class: "card" }, h("h3", {}, camera.name), parts) });
    }
    views.get(camera.id).show(camera);
    return views.get(camera.id).element;
  }
  return poll(
    () => true,
    (cameras) => {
      update(note, !cameras ? t("camera.offline") : !cameras.length && t("camera.noTables"));
      const cards = cameras?.map(card) ?? [...grid.children];
      if (cards.length !== grid.children.length || cards.some((each) => !each.isConnected)) redraw(grid, cards);
    },
  );
}
