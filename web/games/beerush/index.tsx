// BeeRush on the page, and a photo of it.
import { Printer } from "lucide-preact";
import { beside, CENTRE, hexagon, outline, radius, SIDES, same, sidePath, tileAt, tilesAt } from "../../board/geometry";
import { BAD, Dot, Ring, Star, Line as Stroke, UNSURE } from "../../board/marks";
import { networked } from "../../shared/addresses";
import { Items, Tick } from "../../shared/controls";
import { memory } from "../../shared/memory";
import type { Board, Cell, Schemas, Tile } from "../../shared/types";
import { joined, t } from "../../shared/words";
import type { Editing, Game, Line } from "../game";
import { editionItems } from "../printed/edition";
import { PaintChoices, paint, paintName, Swatch } from "../printed/paints";
import match, { blankSheet, PAPER, Signature } from "./match";

const pensOf = (board: Board) => [...new Set([...Object.keys(board.strokes), ...board.signed.map(({ pen }) => pen)])];

function marks(board: Board) {
  const size = radius(board.tiles[0]);
  const sides = (pen: string) => (tile: Tile) => SIDES.map((at) => (tile.edges[at] === pen ? sidePath(tile, at) : ""));
  return [
    pensOf(board).map((pen) => (
      <Stroke d={board.tiles.flatMap(sides(pen)).join("")} size={size / 7} colour={paint(pen)} />
    )),
    tilesAt(board, board.nearly_closed).map((tile) => <Dot at={tile.center} size={size * 0.17} />),
    tilesAt(board, board.closed).map((tile) => !tile.signed && <Star at={tile.center} size={size * 0.45} />),
    board.tiles.map((tile) => tile.signed && <Dot at={tile.center} size={size * 0.36} colour={paint(tile.signed)} />),
  ];
}

function lines(board: Board): Line[] {
  const pens = pensOf(board).map((pen): Line => {
    const signed = board.signed.filter((each) => each.pen === pen);
    const colours = board.tiles.some((tile) => tile.colour) && signed.map(({ colour }) => <Swatch name={colour} />);
    return [
      [<Swatch name={pen} />, t("penLine", { name: paintName(pen), n: board.strokes[pen] ?? 0 })],
      [colours, t("signedCount", { n: signed.length })],
      board.tiles.filter((tile) => tile.signed === pen || tile.edges.includes(pen)),
    ];
  });
  const line = (key: string, cells: Cell[]): Line => [t(key), cells.length, tilesAt(board, cells)];
  return [...pens, line("closedCells", board.closed), line("nearlyClosed", board.nearly_closed)];
}

function Editor({ view, tile, index, side }: Editing) {
  const [board] = view.reading.boards;
  const change = (name: string) => (value: string | null) => view.edit({ op: "change", tile: index, [name]: value });
  const printed = { seen: board.tiles.map((each) => each.colour), chosen: tile.colour, pick: change("colour") };
  if (side === CENTRE)
    return [
      <PaintChoices legend={t("signedBy")} seen={pensOf(board)} chosen={tile.signed} pick={change("signed")} />,
      printed.seen.some(Boolean) && <PaintChoices legend={t("printedColour")} {...printed} />,
    ];
  const [pen, start] = [tile.edges[side], tile.starts.includes(side)];
  const stroke = (changes: object) => view.edit({ op: "stroke", tile: index, side, pen, start, ...changes });
  return [
    <PaintChoices legend={t("whichPen")} seen={pensOf(board)} chosen={pen} pick={(other) => stroke({ pen: other })} />,
    pen && <Tick key={side} label={t("startingStroke")} on={start} flip={(on) => stroke({ start: on })} />,
  ];
}

function change(found: Schemas["SheetChange"], board: Board) {
  if (found.legal === null) return { text: t("notComparable"), marks: null };
  const size = radius(board.tiles[0]);
  const edge = ({ cells }: Schemas["Stroke"], colour: string, rim: string) => {
    const [tile] = tilesAt(board, cells);
    const side = SIDES.findIndex((at) => cells.some((cell) => same(beside(tile.cell, at), cell)));
    return <Stroke kind="last" d={sidePath(tile, side)} size={size / 4} colour={colour} rim={rim} />;
  };
  const kinds = (["drawn", "erased", "signed"] as const).filter((kind) => found[kind].length);
  const marks = [
    found.drawn.map((each) => edge(each, paint(each.pen), UNSURE)),
    found.erased.map((each) => edge(each, "#fff", BAD)),
    found.signed.map(({ cell }) => <Ring at={tileAt(board.tiles, cell)?.center ?? [0, 0]} size={size / 2} />),
  ];
  return {
    text: joined(kinds.map((kind) => `${t(`change.${kind}`)}: ${found[kind].length}`)) || t("samePosition"),
    marks,
  };
}

function emblem() {
  const [one, other, third] = [hexagon([0, 0]), hexagon([1, 0]), hexagon([0, 1])];
  const blue = [5, 0, 1].map((side) => sidePath(other, side)).join("") + sidePath(third, 0);
  return [
    <path d={outline(one) + outline(other) + outline(third)} fill={PAPER} stroke="#c4baa2" stroke-width="3" />,
    <Stroke d={blue} size={8} colour={paint("blue")} rim="none" />,
    <Stroke d={outline(one)} size={8} colour={paint("red")} rim="none" />,
    <Signature cell={one.cell} colour="red" />,
  ];
}

function Extras() {
  const print = () => blankSheet(memory.value.edition?.keys);
  return <Items items={[networked && [Printer, t("blankSheet"), print], ...editionItems("beerush")]} />;
}

export default {
  ...{ match, emblem, Extras },
  photo: {
    printed: true,
    margin: 0.5,
    hint: "tapCell",
    notes: () => ["rushNote", "rendersOnly"],
    describe: (tile) => [...tile.edges.map(paintName), tile.signed && `${t("signedBy")} ${paintName(tile.signed)}`],
    dial: {
      reach: 1.35,
      share: 1,
      hint: "cellDialHint",
      name: (tile, at) => paintName(at === CENTRE ? tile.signed : tile.edges[at]),
    },
    headline: (board) => (board.winner ? t("penWon", { name: paintName(board.winner) }) : t("noWinner")),
    legend: ({ boards: [{ signed, closed, nearly_closed }] }) => [
      signed.length > 0 && [<Dot at={[0, 0]} size={18} colour={paint(signed[0].pen)} />, t("change.signed")],
      closed.length > signed.length && [<Star at={[0, 0]} size={23} />, t("closedCells")],
      nearly_closed.length > 0 && [<Dot at={[0, 0]} size={10} />, t("nearlyClosed")],
    ],
    ...{ marks, lines, change, Editor },
  },
} satisfies Game;
