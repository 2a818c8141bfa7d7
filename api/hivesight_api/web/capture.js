// Getting a photo to the server: taken, chosen, dropped or pasted.
import { announce, button, field, guarded, h, redraw, select } from "./dom.js";
import { editionPicker, withEdition } from "./edition.js";
import { GAMES } from "./games.js";
import { ask } from "./server.js";
import { MODES, choices, choose, currentSheet, go, refresh } from "./state.js";
import { t } from "./words.js";

const LONG_SIDE = 2560; // leaves a full comb's symbols sharp, at a fraction of the upload

async function shrunk(file) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  // What the browser cannot decode, HEIC for one, goes as it is.
  if (!bitmap || (Math.max(bitmap.width, bitmap.height) <= LONG_SIDE && file.size < 2e6)) return file;
  const scale = Math.min(LONG_SIDE / Math.max(bitmap.width, bitmap.height), 1);
  const canvas = h("canvas", { width: Math.round(bitmap.width * scale), height: Math.round(bitmap.height * scale) });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return (await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9))) ?? file;
}

async function query() {
  if (GAMES[choices.game].printed) return withEdition({ game: choices.game });
  const [set, sheet] = await Promise.all([ask("POST", "sets", { name: choices.set ?? t("mySet") }), currentSheet()]);
  const onSheet = GAMES[choices.game].modes && sheet && !sheet.standings.finished;
  const options = new URLSearchParams({ game: choices.game, mode: onSheet ? sheet.mode : choices.mode, set: set.name });
  for (const rule of onSheet ? sheet.house_rules : []) options.append("house_rule", rule);
  return options;
}

async function read(file) {
  if (!file) return;
  const [title, bar] = [h("h2", { id: "progress" }, t("sending")), h("progress", { "aria-labelledby": "progress" })];
  redraw(document.querySelector("main"), h("div", { class: "card narrow welcome" }, title, bar));
  announce(t("sending"));
  const progress = (share) => {
    bar.value = share;
    if (share < 1) return;
    bar.removeAttribute("value");
    title.textContent = t("reading");
  };
  try {
    const [image, options] = await Promise.all([shrunk(file), query()]);
    go(`#reading/${(await ask("POST", `readings?${options}`, image, progress)).id}`);
  } catch (error) {
    refresh();
    throw error;
  }
}

function picker(label, attributes, capture) {
  const input = h("input", { type: "file", accept: "image/*,.heic,.heif", capture, hidden: true, onchange: () => read(input.files[0]) });
  return [button(label, () => input.click(), attributes), input];
}

export const photoButtons = (size = "") => [picker(t("take"), { class: `main ${size}` }, "environment"), picker(t("choose"))];

export async function captureView() {
  const sheet = await currentSheet();
  const game = GAMES[choices.game];
  const fixedMode = sheet && !sheet.standings.finished ? sheet.mode : null;
  const chooser = (name, values, chosen, disabled) => {
    const onchange = (event) => {
      choose({ [name]: event.target.value });
      refresh();
    };
    return field(t(name), select(values.map((value) => [value, t(`${name}.${value}`)]), chosen, { onchange, disabled, "data-key": name }));
  };
  return h("div", { class: "stack narrow" },
    h("section", { class: "card welcome" },
      h("img", { src: "/web/icon.svg", alt: "", width: 72, height: 72 }),
      h("h2", {}, t("welcome")),
      h("p", { class: "faint" }, t("advice")),
      photoButtons("large"),
      h("p", { class: "faint" }, t("dropOrPaste"))),
    h("section", { class: "card fields" },
      chooser("game", Object.keys(GAMES), choices.game),
      game.modes && chooser("mode", MODES, fixedMode ?? choices.mode, Boolean(fixedMode))),
    game.printed && h("section", { class: "card" }, h("p", { class: "faint" }, t("rendersOnly")), h("div", { class: "row even" }, game.extras(), editionPicker())),
    choices.reading && h("a", { class: "button", href: `#reading/${choices.reading}` }, t("lastPhoto")));
}

export function takeDropsAndPastes() {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  for (const end of ["dragleave", "drop"]) addEventListener(end, () => document.body.classList.remove("dropping"));
  addEventListener("drop", guarded((event) => {
    event.preventDefault();
    return read(event.dataTransfer.files[0]);
  }));
  addEventListener("paste", guarded((event) => read(event.clipboardData.files[0])));
}
