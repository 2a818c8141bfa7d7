// Radioactive Bees on the page, and a photo of it.
import { beside, plus, radius, SIDES, sidePath, tileAt, tilesAt } from "../../board/geometry";
import { DARK, Dot, Label, Line as Stroke } from "../../board/marks";
import { Choices, Items } from "../../shared/controls";
import type { Board, Loose, Tile } from "../../shared/types";
import { range, t } from "../../shared/words";
import type { Editing, Game, Line } from "../game";
import { editionItems } from "../printed/edition";
import { PaintChoices, paint, paintName, Swatch } from "../printed/paints";
import match, { LaidTile } from "./match";

function marks({ tiles }: Board) {
  const [covered, size] = [tiles.filter((tile) => tile.owner), radius(tiles[0])];
  const border = (tile: Tile, side: number) => {
    const other = tileAt(tiles, beside(tile.cell, side));
    return tile.part_of !== null && other?.part_of === tile.part_of && other.owner === tile.owner
      ? ""
      : sidePath(tile, side);
  };
  const borders = covered.flatMap((tile) => SIDES.map((side) => border(tile, side)));
  return [
    <Stroke d={borders.join("")} size={size / 12} colour={DARK} />,
    covered.map(({ center, owner }) => (
      <Dot at={plus(center, [0, -size / 2])} size={size / 6} colour={paint(`${owner}`)} />
    )),
    tiles.map(
      ({ center, bee, rings }) => bee && <Label at={plus(center, [0, size / 2])} size={size / 2} children={rings} />,
    ),
  ];
}

function lines(board: Board): Line[] {
  const awards = board.awards.map(({ owner, bees, ring_points: n }): Line => {
    const own = board.tiles.filter((tile) => tile.owner === owner && tile.bee);
    return [[<Swatch name={owner} />, t("award", { name: paintName(owner), n })], `+${bees}`, own];
  });
  return board.queens.length ? [...awards, [t("queens"), board.queens.length, tilesAt(board, board.queens)]] : awards;
}

function Editor({ view, tile, index }: Editing) {
  const change = (labels: object) => view.edit({ op: "change", tile: index, ...labels });
  const values = [null, ...range(Number((view.reading.edition as Loose)?.["radioactive-bees"].queen_rings ?? 4) + 1)];
  const setOwner = (owner: string | null) =>
    change({ owner, ...(owner !== tile.owner && { part_of: null }), ...(!owner && { bee: false, rings: 0 }) });
  const pick = (rings: number | null) => change({ bee: rings !== null, rings: rings ?? 0 });
  const [seen, chosen] = [view.reading.boards[0].tiles.map((each) => each.owner), tile.bee ? tile.rings : null];
  return [
    <PaintChoices legend={t("owner")} seen={seen} chosen={tile.owner} pick={setOwner} />,
    <Choices legend={t("beeRings")} face={(n) => n ?? t("noBee")} closes {...{ values, chosen, pick }} />,
  ];
}

export default {
  match,
  emblem: () => [
    <LaidTile cells={[[0, 0]]} colour="green" rings={0} layer={1} />,
    <LaidTile cells={range(2).map((r) => [1 - r, r])} colour="purple" rings={2} layer={1} />,
  ],
  Extras: () => <Items items={editionItems("radioactive-bees")} />,
  photo: {
    printed: true,
    margin: 0.4,
    hint: "tapCell",
    notes: () => ["beesNote", "rendersOnly"],
    describe: (tile) => [paintName(tile.owner), tile.bee && t("beeWith", { n: tile.rings })],
    headline: (board) => t("ringsToGive", { n: board.awards.reduce((sum, award) => sum + award.bees, 0) }),
    legend: () => [
      [<Dot at={[0, 0]} size={14} colour={paint("red")} />, t("owner")],
      [<Label at={[0, 0]} size={44} children={1} />, t("beeRings")],
    ],
    ...{ marks, lines, Editor },
  },
} satisfies Game;
