// The values that we had to assume, and the user's own in their place. This browser remembers them.
import { FileUp, PackageOpen, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Board } from "../../board/Board";
import { hexagon, outline, same } from "../../board/geometry";
import { pickFiles } from "../../shared/actions";
import { Button, Field, Fold, type Item, Note, textIn, typed } from "../../shared/controls";
import { Load } from "../../shared/loading";
import { memory, remember } from "../../shared/memory";
import { ask } from "../../shared/server";
import { showForm } from "../../shared/sheets";
import type { Cell, Loose } from "../../shared/types";
import { range, t, translated } from "../../shared/words";

const FARTHEST = 12; // steps from the middle, which the largest board reaches
const steps = ([q, r]: Cell) => Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));
const SPAN = range(2 * FARTHEST + 1, -FARTHEST);
const EVERY_CELL = SPAN.flatMap((r) => SPAN.map((q): Cell => [q, r]));
const FORMS: Record<string, { size: (cell: Cell) => number; names: string[] }> = {
  "radioactive-bees": { size: steps, names: ["covered_bee", "covered_ring", "ring_points", "queen_rings"] },
  beerush: { size: ([q, r]) => q * q + q * r + r * r, names: ["cells_to_win", "draw_cards", "erase_cards"] },
};

export const shapeName = (shape: string) => translated("shape", shape, shape);

type PickerProps = { label: string; cells: Cell[]; change: (cells: Cell[]) => void; fixed?: Cell };

/** Cells that a tap adds or takes away, with a ring of empty ones round them. */
function CellPicker({ label, cells, change, fixed }: PickerProps) {
  const has = (cell: Cell) => cells.some((each) => same(each, cell));
  const reach = Math.max(2, ...cells.map((cell) => steps(cell) + 1));
  const hexes = EVERY_CELL.filter((cell) => steps(cell) <= reach).map(hexagon);
  const toggled = (cell: Cell) => (has(cell) ? cells.filter((each) => !same(each, cell)) : [...cells, cell]);
  const toggle = (cell: Cell) => () => same(cell, fixed) || change(toggled(cell));
  const spots = hexes.map((hex) => ({
    hex,
    label: t(has(hex.cell) ? "cellIn" : "cellOut", hex),
    pick: toggle(hex.cell),
  }));
  const fill = (cell: Cell) => (same(cell, fixed) ? "#f5b32b" : has(cell) ? "#2d64d7" : "#fff6");
  const marks = hexes.map((hex) => <path d={outline(hex, 0.93)} fill={fill(hex.cell)} />);
  return <Board label={label} hexes={hexes} spots={spots} children={marks} />;
}

/** The server checks the whole when it is saved. */
function Values({ game, start }: { game: string; start: Loose }) {
  const [edition, setEdition] = useState(start);
  const [keys, first] = [edition[game], start[game]];
  const set = (changes: object) => setEdition({ ...edition, [game]: { ...keys, ...changes } });
  const input = (label: string, value: unknown, changes: (text: string) => object) => (
    <Field label={label} start={[value].flat().join(" ")} onInput={(event: Event) => set(changes(typed(event)))} />
  );
  const parsed = (name: string, text: string) =>
    Array.isArray(first[name]) ? text.split(/[\s,;]+/).filter(Boolean) : text;
  const value = (name: string) => input(t(`key.${name}`), first[name], (text) => ({ [name]: parsed(name, text) }));
  const setShape = (name: string) => (cells: unknown) => set({ shapes: { ...keys.shapes, [name]: cells } });
  const shape = ([name, cells]: [string, Loose]) => {
    const hands = (n: string) => (text: string) => ({
      hands: { ...keys.hands, [n]: { ...keys.hands[n], [name]: text } },
    });
    const hand = (n: string) => input(t("withPlayers", { n }), first.hands[n][name] ?? 0, hands(n));
    return (
      <Fold title={shapeName(name)}>
        <CellPicker label={shapeName(name)} cells={cells} fixed={cells[0]} change={setShape(name)} />
        <Note>{t("shapeHint")}</Note>
        <div class="fields">{Object.keys(keys.hands).map(hand)}</div>
      </Fold>
    );
  };
  const addShape = () => setShape(`shape ${Object.keys(keys.shapes).length + 1}`)(range(2).map((q) => [q, 0]));
  const board = Array.isArray(keys.board)
    ? keys.board
    : EVERY_CELL.filter((cell) => FORMS[game].size(cell) <= keys.board);
  return [
    <input type="hidden" name="edition" value={JSON.stringify(edition)} />,
    <Note>{t("assumed")}</Note>,
    <div class="fields">{FORMS[game].names.map(value)}</div>,
    keys.shapes && [Object.entries(keys.shapes).map(shape), <Button onTap={addShape} children={t("addShape")} />],
    input(t(`key.board.${game}`), Array.isArray(first.board) ? "" : first.board, (text) => ({ board: text })),
    <CellPicker label={t("theBoard")} cells={board} change={(cells) => set({ board: cells })} />,
    <Note>{t("boardCells", { n: board.length })}</Note>,
  ];
}

const values = (game: string, agreed?: object) => (
  <Load
    from={async () => agreed ?? ask("GET", "editions/usual")}
    children={(start) => <Values {...{ game, start }} />}
  />
);

/** Part of a form, folded away. `editionIn` gives what was set in it. */
export function EditionFields({ game, agreed }: { game: string; agreed?: object | null }) {
  const [[opened, setOpened], keys] = [useState(false), agreed ?? memory.value.edition?.keys];
  return (
    <Fold title={t("yourBox")} onToggle={() => setOpened(true)}>
      {opened && values(game, keys)}
      <input type="hidden" name="edition" value={JSON.stringify(keys ?? null)} />
    </Fold>
  );
}

export const editionIn = (data: FormData) => ({ edition: JSON.parse(textIn(data, "edition") || "null") });

export function editionItems(game: string): Item[] {
  const { edition } = memory.value;
  const adopt = async (name: string, file: Blob) =>
    remember({ edition: { name, keys: await ask("POST", "editions", file) } });
  const save = (data: FormData) => adopt(t("yourBox"), new Blob([textIn(data, "edition") || "{}"]));
  return [
    [PackageOpen, t("yourBox"), () => showForm(t(`game.${game}`), save, values(game, edition?.keys))],
    edition
      ? [X, t("dropEdition", edition), () => remember({ edition: null })]
      : [FileUp, t("useEdition"), () => pickFiles({}, (file) => adopt(file.name, file))],
  ];
}
