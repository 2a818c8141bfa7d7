// BeeRush on the page.
import { button, h, linkButton, showDialog, svg, tick } from "../dom.js";
import { CENTRE, paintChoices } from "../photo/editor.js";
import { radius, tileAt, towards } from "../photo/geometry.js";
import { faults, paint, paintName, ring, sidePath, star, swatch } from "../photo/marks.js";
import match from "../printed/beerush-match.js";
import { editionPicker, withEdition } from "../printed/edition.js";
import { address, ask } from "../server.js";
import { language, t, translated } from "../words.js";

const pensOf = (board) => [...new Set([...Object.keys(board.strokes), ...board.signed.map(({ pen }) => pen)])];

function marks(board) {
  const paths = pensOf(board).map((pen) => [
    pen,
    board.tiles.flatMap((tile) => tile.edges.map((each, side) => (each === pen ? sidePath(tile, side) : ""))).join(""),
  ]);
  const tiles = (cells) => cells.map((cell) => tileAt(board, cell));
  return [
    paths.map(([, d]) => svg("path", { d, class: "thin-rim" })),
    paths.map(([pen, d]) => svg("path", { d, class: "thin", stroke: paint(pen) })),
    tiles(board.nearly_closed).map((tile) => ring(tile.center, radius(tile) * 0.15, "solid")),
    tiles(board.closed)
      .filter((tile) => !tile.signed)
      .map((tile) => star(tile.center, radius(tile) * 0.4, 5, 0.45, "solid")),
    board.tiles
      .filter((tile) => tile.signed)
      .map((tile) =>
        svg("circle", {
          cx: tile.center[0],
          cy: tile.center[1],
          r: radius(tile) * 0.3,
          fill: paint(tile.signed),
          class: "dot",
        }),
      ),
    faults(board),
  ];
}

function lines(_, board) {
  const pens = pensOf(board).map((pen) => {
    const signed = board.signed.filter((each) => each.pen === pen);
    const colours = board.tiles.some((tile) => tile.colour) ? signed.map(({ colour }) => swatch(colour)) : [];
    const own = board.tiles.filter((tile) => tile.signed === pen || tile.edges.includes(pen));
    return [
      [swatch(pen), t("penLine", { name: paintName(pen), n: board.strokes[pen] ?? 0 })],
      [colours, t("signedCount", { n: signed.length })],
      own,
    ];
  });
  const line = (key, cells) => [t(key), String(cells.length), cells.map((cell) => tileAt(board, cell))];
  return [...pens, line("closedCells", board.closed), line("nearlyClosed", board.nearly_closed)];
}

function controls({ reading }, tile, side, change) {
  const [board] = reading.boards;
  if (side === CENTRE) {
    const printed = board.tiles.map((each) => each.colour);
    return [
      paintChoices(t("signedBy"), pensOf(board), tile.signed, (signed) => change({ signed })),
      printed.some(Boolean) && paintChoices(t("printedColour"), printed, tile.colour, (colour) => change({ colour })),
    ];
  }
  const [pen, start] = [tile.edges[side], tile.starts.includes(side)];
  return [
    paintChoices(t("whichPen"), pensOf(board), pen, (other) => change({ side, pen: other, start }, "stroke")),
    pen &&
      tick(t("startingStroke"), { checked: start, onchange: () => change({ side, pen, start: !start }, "stroke") }),
  ];
}

async function showChange({ reading }) {
  const all = await ask("GET", "readings?limit=30");
  const at = all.findIndex(({ id }) => id === reading.id);
  const earlier = at >= 0 && all.slice(at + 1).find(({ game }) => game === reading.game);
  if (!earlier) return showDialog(t("whatChanged"), h("p", {}, t("noEarlier")));
  const found = /** @type {import("../api.d.ts").Schemas["SheetChange"]} */ (
    await ask("GET", `readings/${reading.id}/move?before=${earlier.id}`)
  );
  if (found.legal === null)
    return showDialog(t("whatChanged"), h("p", {}, language === "en" ? found.message : t("notComparable")));
  const count = (kind) =>
    h(
      "p",
      { class: "row ends" },
      t(`change.${kind}`),
      h(
        "b",
        {},
        found[kind].slice(0, 12).map(({ pen }) => swatch(pen)),
        found[kind].length,
      ),
    );
  showDialog(
    t("whatChanged"),
    ["drawn", "erased", "signed"].map(count),
    [...new Set(found.violations.map(({ rule, message }) => translated("rule", rule, message)))].map((text) =>
      h("p", { class: "bad" }, `✕ ${text}`),
    ),
    h("p", { class: "faint" }, `${t(found.sure ? "sure" : "notSure")}. ${t("rushNote")}`),
    h("a", { class: "button", href: `#reading/${earlier.id}` }, t("seePhoto")),
  );
}

/** @type {import("./game.d.ts").Game} */
export default {
  match,
  printed: true,
  margin: 0.5,
  hint: "tapCell",
  notes: () => ["rushNote", "rendersOnly"],
  describe: (tile) => [...tile.edges.map(paintName), tile.signed && `${t("signedBy")} ${paintName(tile.signed)}`],
  controls,
  dial: {
    reach: 1.35,
    hint: "cellDialHint",
    point: (tile, side) => towards(tile, side, 1),
    name: (tile, side) =>
      side === CENTRE
        ? `${t("signedBy")}: ${paintName(tile.signed)}`
        : `${t("side", { n: side + 1 })}: ${paintName(tile.edges[side])}`,
  },
  marks,
  headline: (board) => (board.winner ? t("penWon", { name: paintName(board.winner) }) : t("noWinner")),
  lines,
  actions: (view) => button(t("whatChanged"), () => showChange(view), { "data-key": "changed" }),
  extras: () => [
    linkButton(t("blankSheet"), address(`blank-sheet.pdf?${withEdition()}`), { download: "" }),
    editionPicker("beerush"),
  ],
};
