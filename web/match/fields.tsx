// The fields that every game's moves share.
import { Diff } from "lucide-preact";
import { useRef } from "preact/hooks";
import { Button, Field, Select, textIn } from "../shared/controls";
import { refusal } from "../shared/failure";
import type { Nodes, Sides } from "../shared/types";
import { t } from "../shared/words";
import { sideOptions } from "./words";

/** A phone's keypad for numbers has no minus sign, so a button sets the sign. */
export function PointsField({ start }: { start?: number }) {
  const [row, autofocus] = [useRef<HTMLDivElement>(null), start === undefined];
  const flip = () => {
    const input = row.current?.querySelector("input") as HTMLInputElement;
    input.value = /^\s*[-−–]/.test(input.value) ? input.value.replace(/[-−–]/, "") : `-${input.value}`;
    input.focus();
  };
  return (
    <div class="signed" ref={row}>
      <Field label={t("pointsLabel")} name="points" start={start} inputMode="numeric" required autofocus={autofocus} />
      <Button icon={Diff} label={t("otherSign")} onTap={flip} />
    </div>
  );
}

export function pointsIn(data: FormData) {
  const text = textIn(data, "points").normalize("NFKC").replace(/[−–]/, "-").replace(/\s/g, "");
  if (!/^[-+]?\d{1,5}$/.test(text)) throw refusal("not-points");
  return Number(text);
}

export function PlayerField({ match, chosen, label }: { match: Sides; chosen?: number | null; label?: Nodes }) {
  return <Select label={label ?? t("field.player")} name="player" options={sideOptions(match)} chosen={chosen} />;
}
