// The dialog that corrects a tile. Each game brings its own controls.
import { button, field, h, select, showDialog, showProblem } from "../dom.js";
import { t } from "../words.js";
import { allTiles, radius } from "./geometry.js";
import { PAINTS, paintName, swatch } from "./marks.js";
import { crop } from "./picture.js";

export const CENTRE = 6; // in place of a side

export function choices(legend, values, chosen, label, pick) {
  const choice = (value) =>
    button(label(value), () => pick(value), { "aria-pressed": value === chosen, "data-key": `${legend}-${value}` });
  return h(
    "fieldset",
    {},
    h("legend", {}, legend),
    h("div", { class: values.every(Number.isInteger) ? "choices figures" : "choices" }, values.map(choice)),
  );
}

/** None, the colours that are `seen` in this photo, and a list of the rest. */
export function paintChoices(legend, seen, chosen, pick) {
  const shown = [null, ...new Set(seen.filter(Boolean))];
  const rest = [...PAINTS.keys()].filter((name) => !shown.includes(name)).map((name) => [name, paintName(name)]);
  return [
    choices(legend, shown, chosen, (name) => [swatch(name), paintName(name)], pick),
    field(t("otherColour"), select([["", ""], ...rest], "", { onchange: ({ target }) => pick(target.value || null) })),
  ];
}

function sideButtons(view, index, tile, chosen, { point, name, reach }) {
  return [0, 1, 2, 3, 4, 5, CENTRE].map((side) => {
    const at = side === CENTRE ? tile.center : point(tile, side);
    const made = button("", () => editTile(view, index, side), {
      "aria-label": name(tile, side),
      "aria-pressed": side === chosen,
      "data-key": `side-${side}`,
    });
    [made.style.left, made.style.top] = [0, 1].map(
      (axis) => `${50 + (50 * (at[axis] - tile.center[axis])) / (reach * radius(tile))}%`,
    );
    return made;
  });
}

/** Joins a loose tile to the board beside it, and says so if there is none. */
async function joinOn(view, tile) {
  await view.edit({ op: "add", at: tile.center });
  if (view.reading.loose.some((each) => String(each.center) === String(tile.center))) showProblem(t("tooFar"));
}

/** @param {import("./view.js").PhotoView} view @param {number} index */
export function editTile(view, index, side = 0) {
  const tile = allTiles(view.reading)[index];
  const change = (labels, op = "change") => view.edit({ op, tile: index, ...labels });
  const dial = tile.edges && view.game.dial;
  view.set({ chosen: tile.center });
  showDialog(
    t("tile", { n: index + 1 }),
    h(
      "div",
      { class: dial ? "dial" : "dial small" },
      crop(view.reading, tile.center, (dial?.reach ?? 1.1) * radius(tile)),
      dial && sideButtons(view, index, tile, side, dial),
    ),
    dial && h("p", { class: "faint hint" }, t(dial.hint)),
    view.game.controls(view, tile, side, change),
    !view.game.printed &&
      h(
        "div",
        { class: "row even" },
        button(t("notATile"), () => change({}, "remove")),
        tile.cell
          ? button(t("takeOut"), () => change({ keep: true }, "remove"))
          : button(t("joinOn"), () => joinOn(view, tile)),
      ),
  );
}
