// Clocks: their faces, which tick by themselves, and the referee's controls.
import { button, closeDialog, field, form, h, select, showDialog } from "../dom.js";
import { Failure } from "../failure.js";
import { ask } from "../server.js";
import { hall, now } from "./hall.js";
import { named, t } from "./words.js";

const TICK_MS = 250;

function remaining(id, side, full) {
  const clock = hall.clocks[id];
  if (!clock) return full;
  return Math.max(clock.left[side] - (clock.since && clock.turn === side ? Math.max(now() - clock.since, 0) : 0), 0);
}

const written = (seconds) =>
  `${Math.floor(Math.ceil(seconds) / 60)}:${String(Math.ceil(seconds) % 60).padStart(2, "0")}`;

function tick(face) {
  const { clock: id, side, full } = face.dataset;
  const [clock, left] = [hall.clocks[id], remaining(id, Number(side), Number(full))];
  const note = left <= 0 ? t("desk.timeUp") : clock?.paused && clock.turn === Number(side) ? t("desk.paused") : "";
  const text = `${written(left)} ${note}`.trim();
  if (face.textContent !== text) face.textContent = text;
  face.classList.toggle("running", Boolean(clock?.since) && clock.turn === Number(side));
  face.classList.toggle("bad", left <= 0);
  return face;
}

const isRunning = (id) => Boolean(hall.clocks[id]?.since);
const switchLabel = (id) => t(isRunning(id) ? "desk.pauseClock" : "desk.startClock");

setInterval(() => {
  document.querySelectorAll("[data-clock]").forEach(tick);
  for (const each of document.querySelectorAll("[data-switch]")) {
    const label = switchLabel(each.getAttribute("data-switch"));
    if (each.textContent !== label) each.textContent = label;
  }
}, TICK_MS);

/** One side's time, or nothing where there is no clock. `minutes` is what an untouched one stands at. */
export function face(id, side, minutes) {
  if (hall.clocks[id] ? side >= hall.clocks[id].left.length : !minutes) return null;
  return tick(
    h("span", { class: "clock", role: "timer", "data-clock": id, "data-side": side, "data-full": minutes * 60 }),
  );
}

export const roundClockId = (desk) => `${desk.id}-${desk.schedule.length}`;
export const roundClock = (desk) =>
  desk.schedule.length > 0 && !desk.round_is_over && face(roundClockId(desk), 0, desk.plan.round_minutes);

/** "12:30", "1:02:30", or minutes alone. */
function seconds(text) {
  const parts = text.trim().replace(",", ".").split(":").map(Number);
  if (!text.trim() || parts.length > 3 || !parts.every((part) => part >= 0)) {
    throw new Failure({ code: "bad-request", reason: "bad-time" });
  }
  return parts.length === 1 ? parts[0] * 60 : parts.reduce((sum, part) => sum * 60 + part);
}

export function startOrPause(id) {
  const flip = () => ask("PATCH", `clocks/${id}`, { running: control.textContent === t("desk.startClock") });
  const control = button(switchLabel(id), flip, { "data-key": `clock ${id}`, "data-switch": id });
  return control;
}

/** `sides` has a label for each. A time that is left as it was shown goes on running. @param {string[]} sides */
export function correctClock(id, sides, minutes) {
  const shown = sides.map((_, side) => written(remaining(id, side, (minutes ?? 15) * 60)));
  const clock = hall.clocks[id];
  const fresh = !clock && !minutes;
  const turn = String(clock?.turn ?? 0);
  const save = async (data) => {
    const left = data.getAll("left").map((text, side) => (text === shown[side] && !fresh ? null : seconds(text)));
    const chosen = data.get("turn") ?? turn;
    const increment = fresh ? Number(data.get("increment")) : null;
    await ask("PATCH", `clocks/${id}`, { left, increment, turn: chosen === turn ? null : Number(chosen) });
    closeDialog();
  };
  const turns = sides.map((name, side) => [String(side), name]);
  const fields = [
    sides.map((name, side) => field(named(name), h("input", { name: "left", value: shown[side], required: true }))),
    sides.length > 1 && field(t("desk.toMove"), select(turns, turn, { name: "turn" })),
    fresh && field(t("desk.clock_increment"), h("input", { name: "increment", type: "number", min: 0, value: 0 })),
  ];
  const body = form(save, h("div", { class: "fields" }, fields), h("button", { class: "main" }, t("live.save")));
  showDialog(t("desk.setClock"), body);
}
