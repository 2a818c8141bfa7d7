// A phone as a table's camera.
import { button, field, h, linkButton, redraw, select } from "../dom.js";
import { Failure } from "../failure.js";
import { ask, pageAddress } from "../server.js";
import { lens, stayAwake } from "./lens.js";
import { sender } from "./sender.js";
import { findings, t, update } from "./words.js";

const [SPACING_MS, RETRY_MS] = [125, 1000];
const FINAL = ["conflict", "unauthorized", "not-found", "bad-request"]; // refusals that trying again will not change

/** @typedef {{ id: string, name: string }} Table */

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const card = (title, ...children) => h("section", { class: "card narrow" }, h("h2", {}, title), children);

/** Films until it is stopped, and then gives the refusal that stopped it, if any. @param {Element} main @param {Table} table */
async function film(main, table, takeOver) {
  const stopped = new AbortController();
  const sleepy = h("p", { class: "bad", hidden: true }, t("camera.noWakeLock"));
  stayAwake(stopped.signal, (held) => sleepy.toggleAttribute("hidden", held));
  const [camera, line] = [lens(stopped.signal), sender(table.id, takeOver)];
  const [note, found] = [h("div", { role: "status" }), h("ul", { class: "findings" })];
  const stop = button(t("camera.stop"), () => stopped.abort());
  redraw(main, card(table.name, h("div", { class: "sight" }, camera.video), note, found, sleepy, stop));

  async function step() {
    const frame = await camera.snapshot();
    const answer = frame && (await line.send(frame));
    update(note, h("p", { class: frame ? null : "bad" }, t(frame ? "camera.filming" : "camera.paused")));
    update(found, answer?.advice && findings(answer));
    if (answer?.tile_size) camera.holdFocus(answer.advice.some(({ code }) => code === "focus"));
  }

  try {
    while (!stopped.signal.aborted) {
      const failure = (await Promise.all([step().catch((error) => error), pause(SPACING_MS)]))[0];
      if (!failure) continue;
      if (!(failure instanceof Failure)) throw failure;
      // Asking again for a camera that was never given would only repeat the browser's question.
      if (FINAL.includes(failure.code) || !camera.video.srcObject) return failure;
      update(note, h("p", { class: "bad" }, failure.code === "offline" ? t("camera.offline") : failure.message));
      update(found);
      await pause(RETRY_MS);
    }
  } finally {
    stopped.abort();
    line.close();
  }
}

/** @param {Element} main @param {Table[]} tables @param {Failure} [refusal] */
function offer(main, tables, refusal, chosen = tables[0]) {
  const choice = select(
    tables.map(({ id, name }) => [id, name]),
    chosen.id,
  );
  const taken = refusal?.reason === "filmed";
  const start = async () => {
    const table = tables[choice.selectedIndex];
    offer(main, tables, await film(main, table, taken && table === chosen), table);
  };
  const unknown = ["unauthorized", "not-found"].includes(refusal?.code ?? "");
  redraw(
    main,
    card(
      tables.length > 1 ? t("camera.title") : chosen.name,
      refusal && h("p", { class: "bad", role: "alert" }, unknown ? t("camera.scan") : refusal.message),
      h("p", { class: "faint" }, t("camera.mount")),
      tables.length > 1 && field(t("camera.table"), choice),
      button(t(taken ? "camera.takeOver" : "camera.film"), start, { class: "main large" }),
    ),
  );
}

/** A table's link names its table. Without one, only the referee's own browser can choose. @returns {Promise<Table[]>} */
async function tablesOffered() {
  const query = new URLSearchParams(location.search);
  const id = query.get("table");
  if (id) return [{ id, name: query.get("name") ?? t("camera.title") }];
  const phones = (await ask("GET", "cameras")).filter(({ source }) => source === "phone");
  return phones.sort((one, other) => Number(one.status === "live") - Number(other.status === "live"));
}

/** @param {Element} main */
export async function phonePage(main) {
  const tables = await tablesOffered().catch(() => null);
  const say = (key, ...more) => redraw(main, card(t("camera.title"), h("p", {}, t(key)), more));
  if (!tables) return say("camera.scan");
  if (!tables.length) return say("camera.noPhoneTables", linkButton(t("camera.referee"), pageAddress("referee")));
  if (navigator.mediaDevices) return offer(main, tables);
  const link = await ask("GET", `tables/${tables[0].id}/link`).catch(() => null);
  say("camera.needsHttps", link && linkButton(t("camera.openSecure"), link.url));
}
