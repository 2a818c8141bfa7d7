// The colours of tiles and pens.
import { Choices, type Option, Select } from "../../shared/controls";
import type { Played } from "../../shared/types";
import { t, translated } from "../../shared/words";

const PAINTS: Record<string, string> = {
  ...{ red: "#d72828", blue: "#2d64d7", green: "#32a041", purple: "#8c3cb9", orange: "#f0871e", black: "#191919" },
  ...{ yellow: "#f0d72d", cyan: "#28b9be", pink: "#f06eb4", brown: "#734623", grey: "#878787", white: "#fffaec" },
};

export const paint = (name: string) => (Object.hasOwn(PAINTS, name) ? PAINTS[name] : PAINTS.grey);
export const paintName = (name: string | null) => translated("paint", name ?? "none", name ?? "");
export const Swatch = ({ name }: { name: string | null }) => (
  <i class="swatch" style={{ background: name ? paint(name) : "none" }} />
);

/** The name of a player's colour: as the photos showed it, or else one that nobody has. */
export function colourOf({ details: { colours } }: Played, player: number): string {
  const spare = Object.keys(PAINTS).filter((name) => !colours.includes(name));
  return Object.hasOwn(PAINTS, colours[player]) ? colours[player] : spare[player];
}

type Props = { legend: string; seen: (string | null)[]; chosen: string | null; pick: (name: string | null) => unknown };

/** None, the colours that are `seen` in this photo, and a list of the rest. */
export function PaintChoices({ seen, ...rest }: Props) {
  const shown = [...new Set([null, ...seen])];
  const others = Object.keys(PAINTS).flatMap((name): Option[] =>
    shown.includes(name) ? [] : [[name, paintName(name)]],
  );
  return [
    <Choices values={shown} face={(name) => [<Swatch name={name} />, paintName(name)]} closes {...rest} />,
    <Select label={t("otherColour")} options={[["", ""], ...others]} pick={(name) => rest.pick(name || null)} />,
  ];
}
