// The dialogs that correct a tile, and that name the symbols.
import { button, closeDialog, field, h, select, showDialog } from "./dom.js";
import { allTiles, radius, symbolPoint } from "./geometry.js";
import { crop, pieceName } from "./picture.js";
import { t } from "./words.js";

const SYMBOLS = ["flower", "jar", "hive", "dipper", "bear", "bee"];
const POWERS = [null, "double", "steal", "extra", "wild"];
const INSECTS = "QSBGAMLP";
const REACH = 1.1; // tile radii shown each way
export const CENTRE = 6; // in place of a side

/** The clearest example of a symbol in this photo, since the user's set need not look like its name. */
function specimen({ reading, photo }, symbol) {
  const tile = allTiles(reading).filter((each) => each.edges?.includes(symbol)).sort((a, b) => b.confidence - a.confidence)[0];
  return tile && crop(photo, reading, symbolPoint(tile, tile.edges.indexOf(symbol)), radius(tile) * 0.3);
}

function choices(legend, values, chosen, label, pick) {
  const choice = (value) => button(label(value), () => pick(value), { "aria-pressed": value === chosen, "data-key": `${legend}-${value}` });
  return h("fieldset", {}, h("legend", {}, legend), h("div", { class: "choices" }, values.map(choice)));
}

const symbolChoices = (view, legend, values, chosen, pick) =>
  choices(legend, values, chosen, (symbol) => [specimen(view, symbol), t(`symbol.${symbol}`)], pick);

function sideButtons(view, index, tile, chosen) {
  return [0, 1, 2, 3, 4, 5, CENTRE].map((side) => {
    const at = side === CENTRE ? tile.center : symbolPoint(tile, side);
    const name = side === CENTRE ? `${t("power")}: ${t(`power.${tile.power}`)}` : `${t("side", { n: side + 1 })}: ${t(`symbol.${tile.edges[side]}`)}`;
    const made = button("", () => editTile(view, index, side), { "aria-label": name, "aria-pressed": side === chosen, "data-key": `side-${side}` });
    [made.style.left, made.style.top] = [0, 1].map((axis) => `${50 + (50 * (at[axis] - tile.center[axis])) / (REACH * radius(tile))}%`);
    return made;
  });
}

/** What lies at one level of a stack. The pieces that the rest of the table allows come first. */
function underChoice(view, tile, level, change) {
  const likely = view.reading.boards[0].buried.find(({ cell }) => String(cell) === String(tile.cell))?.candidates[level] ?? [];
  const pieces = new Set([...likely, ...[..."wb"].flatMap((colour) => [...INSECTS].map((insect) => colour + insect))]);
  const onchange = ({ target }) => change({ under: tile.under.map((piece, each) => (each === level ? target.value || null : piece)) });
  const options = [["", t("unknown")], ...[...pieces].map((piece) => [piece, pieceName(piece)])];
  return field(t("under", { n: level + 1 }), select(options, tile.under[level] ?? "", { onchange }));
}

/** `view` has the `reading`, its `photo`, and `edit`, which sends corrections. */
export function editTile(view, index, side = 0) {
  const tile = allTiles(view.reading)[index];
  const send = (edit) => {
    closeDialog();
    return view.edit(edit);
  };
  const change = (labels) => send({ op: "change", tile: index, ...labels });
  const controls = [];
  if (tile.piece) {
    const [colour, insect] = tile.piece;
    controls.push(
      choices(t("insect"), [...INSECTS], insect, (letter) => t(`insect.${letter}`), (letter) => change({ piece: colour + letter })),
      choices(t("colour"), ["w", "b"], colour, (letter) => t(`colour.${letter}`), (letter) => change({ piece: letter + insect })),
      choices(t("height"), [1, 2, 3, 4, 5, 6], tile.height, String, (height) => change({ height })),
      tile.under.map((_, level) => underChoice(view, tile, level, change)));
  } else if (tile.edges && side === CENTRE) {
    controls.push(choices(t("power"), POWERS, tile.power, (power) => t(`power.${power}`), (power) => change({ power })));
  } else if (tile.edges) {
    const pick = (symbol) => change({ edges: tile.edges.map((edge, each) => (each === side ? symbol : edge)) });
    controls.push(symbolChoices(view, t("whichSymbol"), SYMBOLS, tile.edges[side], pick));
  }
  showDialog(t("tile", { n: index + 1 }),
    h("div", { class: "dial" }, crop(view.photo, view.reading, tile.center, REACH * radius(tile)), tile.edges && sideButtons(view, index, tile, side)),
    tile.edges && h("p", { class: "faint hint" }, t("dialHint")),
    controls,
    h("div", { class: "row even" },
      button(t("notATile"), () => send({ op: "remove", tile: index })),
      tile.cell
        ? button(t("takeOut"), () => send({ op: "remove", tile: index, keep: true }))
        : button(t("joinOn"), () => send({ op: "add", at: tile.center }))));
}

/** Asks which of the photo's symbols is `name`. */
export function nameSymbols(view, name = "bee") {
  const shown = SYMBOLS.filter((symbol) => allTiles(view.reading).some((tile) => tile.edges?.includes(symbol)));
  const pick = (symbol) => {
    closeDialog();
    return view.edit({ op: "rename", symbol, to: name });
  };
  showDialog(t("names"),
    symbolChoices(view, t("whichIs", { name: t(`symbol.${name}`) }), shown, name, pick),
    choices(t("otherName"), SYMBOLS, name, (symbol) => t(`symbol.${symbol}`), (symbol) => nameSymbols(view, symbol)));
}
