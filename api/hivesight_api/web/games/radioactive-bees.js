// Radioactive Bees on the page.
import { svg } from "../dom.js";
import { choices, paintChoices } from "../photo/editor.js";
import { DIRECTIONS, radius, tileAt } from "../photo/geometry.js";
import { faults, label, paint, paintName, sidePath, swatch } from "../photo/marks.js";
import { editionPicker } from "../printed/edition.js";
import match from "../printed/radioactive-bees-match.js";
import { t } from "../words.js";

function marks(board) {
  const covered = board.tiles.filter((tile) => tile.owner);
  const d = covered
    .flatMap((tile) =>
      DIRECTIONS.map(([q, r], side) => {
        const other = tileAt(board, [tile.cell[0] + q, tile.cell[1] + r]);
        return tile.part_of !== null && other?.part_of === tile.part_of && other.owner === tile.owner
          ? ""
          : sidePath(tile, side);
      }),
    )
    .join("");
  const below = (tile, share) => [tile.center[0], tile.center[1] + radius(tile) * share];
  return [
    d && [svg("path", { d, class: "thin-rim" }), svg("path", { d, class: "thin", stroke: "#111" })],
    covered.map((tile) =>
      svg("circle", {
        cx: tile.center[0],
        cy: below(tile, -0.55)[1],
        r: radius(tile) * 0.15,
        fill: paint(tile.owner),
        class: "dot",
      }),
    ),
    board.tiles.filter((tile) => tile.bee).map((tile) => label(below(tile, 0.5), radius(tile) * 0.5, tile.rings)),
    faults(board),
  ];
}

function lines(_, board) {
  const awards = board.awards.map(({ owner, bees, ring_points: points }) => [
    [swatch(owner), t("award", { name: paintName(owner), n: points })],
    `+${bees}`,
    board.tiles.filter((tile) => tile.owner === owner && tile.bee),
  ]);
  return [
    ...awards,
    ...(board.queens.length
      ? [[t("queens"), String(board.queens.length), board.queens.map((cell) => tileAt(board, cell))]]
      : []),
  ];
}

function controls({ reading }, tile, _, change) {
  const most = reading.edition?.["radioactive-bees"].queen_rings ?? 4;
  const setOwner = (owner) =>
    change({ owner, ...(owner !== tile.owner && { part_of: null }), ...(!owner && { bee: false, rings: 0 }) });
  return [
    paintChoices(
      t("owner"),
      reading.boards[0].tiles.map((each) => each.owner),
      tile.owner,
      setOwner,
    ),
    choices(
      t("beeRings"),
      [null, ...Array(Number(most) + 1).keys()],
      tile.bee ? tile.rings : null,
      (rings) => String(rings ?? t("noBee")),
      (rings) => change({ bee: rings !== null, rings: rings ?? 0 }),
    ),
  ];
}

/** @type {import("./game.d.ts").Game} */
export default {
  match,
  printed: true,
  margin: 0.4,
  hint: "tapCell",
  notes: () => ["beesNote", "rendersOnly"],
  describe: (tile) => [paintName(tile.owner), tile.bee && t("beeWith", { n: tile.rings })],
  controls,
  marks,
  headline: (board) => t("ringsToGive", { n: board.awards.reduce((sum, award) => sum + award.bees, 0) }),
  lines,
  extras: () => editionPicker("radioactive-bees"),
};
