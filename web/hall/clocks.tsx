// Clocks: their faces, which tick by themselves, and the referee's controls.
import { Pause, Play, Timer } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Button, Field, NumberField, numberIn, Select } from "../shared/controls";
import { refusal } from "../shared/failure";
import { ask } from "../shared/server";
import { showForm } from "../shared/sheets";
import type { Desk } from "../shared/types";
import { joined, minutes, named, t } from "../shared/words";
import { hall, now } from "./state";

const TICK_MS = 250;
/** `full` is the minutes that it starts with. */
type Clock = { id: string; full?: number | null };

function remaining(id: string, side: number, full: number) {
  const clock = hall.value.clocks[id];
  if (!clock) return Math.ceil(full * 60);
  const running = clock.since && clock.turn === side ? Math.max(now() - clock.since, 0) : 0;
  return Math.ceil(Math.max(clock.left[side] - running, 0));
}

export function Face({ id, side, full }: Clock & { side: number }) {
  const [clock, [, setTime]] = [hall.value.clocks[id], useState(0)];
  const running = Boolean(clock?.since) && clock.turn === side;
  useEffect(() => {
    const timer = running ? setInterval(() => setTime(now()), TICK_MS) : 0;
    return () => clearInterval(timer);
  }, [running]);
  if (clock ? side >= clock.left.length : !full) return null;
  const left = remaining(id, side, full ?? 0);
  const note = left ? clock?.paused && clock.turn === side && t("desk.paused") : t("desk.timeUp");
  const look = joined(["clock", running && "running", !left && "bad"], " ");
  return <span class={look} role="timer" children={joined([minutes(left), note], " ")} />;
}

export const roundClock = (desk: Desk) => ({ id: `${desk.id}-${desk.schedule.length}`, full: desk.plan.round_minutes });
export const RoundClock = ({ desk }: { desk: Desk }) =>
  desk.schedule.length > 0 && !desk.round_is_over && <Face side={0} {...roundClock(desk)} />;

function seconds(text: string) {
  const parts = text.trim().replace(",", ".").split(":").map(Number);
  if (!text.trim() || parts.length > 3 || !parts.every((part) => part >= 0)) throw refusal("bad-time");
  return parts.length === 1 ? parts[0] * 60 : parts.reduce((sum, part) => sum * 60 + part);
}

/** Only what was changed is sent, so that a running clock loses nothing while its sheet is open. */
function setClock({ id, full }: Clock, names: string[]) {
  const [shown, clock] = [names.map((_, side) => minutes(remaining(id, side, full ?? 15))), hall.value.clocks[id]];
  const [fresh, turn] = [!clock && !full, clock?.turn ?? 0];
  const save = (data: FormData) => {
    const left = data.getAll("left").map((text, side) => (text === shown[side] && !fresh ? null : seconds(`${text}`)));
    const chosen = numberIn(data, "turn");
    return ask("PATCH", `clocks/${id}`, {
      left,
      increment: numberIn(data, "increment"),
      turn: chosen === turn ? null : chosen,
    });
  };
  const fields = [
    names.map((name, side) => <Field label={named(name)} name="left" start={shown[side]} required />),
    names.length > 1 && <Select label={t("desk.toMove")} name="turn" options={[...names.entries()]} chosen={turn} />,
    fresh && <NumberField label={t("desk.clock_increment")} name="increment" min={0} start={0} />,
  ];
  showForm(t("desk.setClock"), save, <div class="fields">{fields}</div>);
}

export function ClockRow({ names, faces = true, ...clock }: Clock & { names: string[]; faces?: boolean }) {
  const own = hall.value.clocks[clock.id];
  const flip = () => ask("PATCH", `clocks/${clock.id}`, { running: !own?.since });
  const label = t(own?.since ? "desk.pauseClock" : "desk.startClock");
  return (
    <div class="row">
      {faces && names.map((_, side) => <Face side={side} {...clock} />)}
      {(own || clock.full) && <Button icon={own?.since ? Pause : Play} label={label} onTap={flip} />}
      <Button icon={Timer} label={t("desk.setClock")} onTap={() => setClock(clock, names)} />
    </div>
  );
}
