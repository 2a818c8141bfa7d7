// A photo of Hive: its pieces, where each can go, and its corrections.
import { useState } from "preact/hooks";
import { allTiles, placeOf, plus, radius, same, tileAt, tilesAt } from "../../board/geometry";
import { BAD, Dot, Label, MoveMark, Placed } from "../../board/marks";
import { editTile } from "../../photo/TileSheet";
import type { PhotoView } from "../../photo/view";
import { Choices, Form, type Option, Select, textIn } from "../../shared/controls";
import { ask } from "../../shared/server";
import type { Board, Cell, Schemas, Tile } from "../../shared/types";
import { capital, range, t } from "../../shared/words";
import type { Editing, Line, PhotoPart } from "../game";
import { Face, INSECTS, PieceIcon, pieceName } from "./art";
import { Analysis } from "./records";

const HEIGHTS = range(7, 1);

/** What a piece was read as, in its corner. */
function badge(tile: Tile) {
  const [size, { center, piece, height }] = [radius(tile), tile];
  return [
    <Placed at={plus(center, [size * 0.36, size * 0.42])} size={size * 0.3} children={<Face piece={piece} />} />,
    height > 1 && <Label at={plus(center, [-size * 0.36, size * 0.46])} size={size * 0.45} children={height} />,
  ];
}

function lines(board: Board): Line[] {
  const queens = Object.entries(board.free_sides).flatMap(([colour, free]): Line[] => {
    const queen = `${colour}Q`;
    const buried = board.buried.filter(({ candidates }) => same(candidates[0], queen)).map(({ cell }) => cell);
    const tiles = [...board.tiles.filter(({ piece }) => piece === queen), ...tilesAt(board, buried)];
    return free === null ? [] : [[t("freeSidesOf", { piece: capital(pieceName(queen)) }), free, tiles]];
  });
  return [...queens, [t("pinned"), board.pinned.length, tilesAt(board, board.pinned)]];
}

async function showMoves(view: PhotoView, index: number) {
  const [{ reading }, tile] = [view, allTiles(view.reading)[index]];
  const judged = await ask("POST", `score?to_move=${tile.piece?.[0]}`, reading);
  const moves = ((judged.boards[0] as Board).moves ?? []).filter(({ start }) => same(start, tile.cell));
  const places = moves.flatMap(({ end }) => placeOf(reading.boards[0].tiles, end) ?? []);
  const marks = places.map(({ center }) => <Dot kind="target" at={center} size={radius(tile) * 0.3} />);
  const text = t("moves", { piece: capital(pieceName(tile.piece)), n: moves.length });
  view.set({ picked: { index, marks, text }, chosen: tile.center, lit: null });
}

/** What may lie at one level of a stack. The pieces that the rest of the table allows come first. */
export function underOptions(board: Board, cell: Cell, level: number): Option[] {
  const likely = tileAt(board.buried, cell)?.candidates[level] ?? [];
  const pieces = new Set([...likely, ...[..."wb"].flatMap((colour) => INSECTS.map((insect) => colour + insect))]);
  return [["", t("unknown")], ...[...pieces].map((piece): Option => [piece, pieceName(piece)])];
}

/** The top piece, the height and all that lies below, saved as one correction. */
function Editor({ view, tile, index }: Editing) {
  const [[piece, pick], [height, setHeight]] = [useState(tile.piece ?? "wQ"), useState(tile.height)];
  const levels = range(height - 1);
  const save = (data: FormData) =>
    view.edit({ op: "change", tile: index, piece, height, under: levels.map((at) => textIn(data, `${at}`) || null) });
  const face = (each: string) => [<PieceIcon piece={each} />, t(`insect.${each[1]}`)];
  const below = (at: number) => {
    const options = underOptions(view.reading.boards[0], tile.cell, at);
    return (
      <Select key={at} label={t("under", { n: at + 1 })} name={`${at}`} options={options} chosen={tile.under[at]} />
    );
  };
  const colours = { values: [`w${piece[1]}`, `b${piece[1]}`], face: (each: string) => t(`colour.${each[0]}`) };
  return (
    <Form submit={save}>
      <Choices
        legend={t("insect")}
        values={INSECTS.map((each) => piece[0] + each)}
        chosen={piece}
        {...{ face, pick }}
      />
      <Choices legend={t("colour")} kind="segments" chosen={piece} pick={pick} {...colours} />
      <Choices legend={t("height")} kind="segments" values={HEIGHTS} chosen={height} face={String} pick={setHeight} />
      {levels.map(below).reverse()}
    </Form>
  );
}

/** A move, as the server gives it, on the tiles of a photo. */
export function moveOnPhoto({ tiles }: Board, { piece, start, end }: Schemas["HiveMove"], colour?: string) {
  const to = placeOf(tiles, end);
  const ghost = to && <Placed at={to.center} size={radius(to) * 0.6} children={<Face piece={piece} />} />;
  return to && [ghost, <MoveMark from={start && placeOf(tiles, start)} to={to} colour={colour} />];
}

export default {
  margin: 1.2,
  hint: "tapForMoves",
  notes: (view) => (view.session ? [] : ["hiveNote"]),
  describe: (tile) => [tile.piece ? pieceName(tile.piece) : t("faceDown")],
  marks: (board) => board.tiles.map(badge),
  legend: ({ boards }) => [
    [<Placed at={[0, 0]} size={20} children={<Face piece="wQ" />} />, t("legend.piece")],
    boards[0].buried.length > 0 && [<Label at={[0, 0]} size={44} children={2} />, t("height")],
  ],
  headline: (board) => t(`status.${board.status}`),
  tap: (view, index) => (allTiles(view.reading)[index].cell ? showMoves : editTile)(view, index),
  answer(_, { code, tile: at, choices = [] }, tile, choice) {
    if (code !== "piece" && code !== "height") return;
    const edit = choice !== tile[code] && ({ op: "change", tile: Number(at), [code]: choice } as const);
    if (code === "height") return { text: t("high", { n: choice }), edit };
    const oneColour = choices.every((each) => String(each)[0] === choice[0]);
    return { text: oneColour ? t(`insect.${choice[1]}`) : pieceName(choice), face: <PieceIcon piece={choice} />, edit };
  },
  change({ change, move, legal }: Schemas["MoveVerdict"], earlier) {
    if (!move) return { text: t(change === "none" ? "samePosition" : "noSingleMove"), marks: null };
    const text = t(move.start ? "pieceMoved" : "piecePlaced", { piece: pieceName(move.piece) });
    return { text, marks: moveOnPhoto(earlier, move, legal ? undefined : BAD) };
  },
  ...{ lines, Editor, Panel: Analysis },
} satisfies PhotoPart;
