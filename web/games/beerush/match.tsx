// A match of BeeRush: its strokes from photos or by tap, and the phones as its deck if the players have none.
import { Printer } from "lucide-preact";
import { useState } from "preact/hooks";
import { beside, ends, hexagon, outline, SIDES, sidePath } from "../../board/geometry";
import { DARK, Line, Rim } from "../../board/marks";
import { Position } from "../../board/Position";
import { moveLine, nameOf } from "../../match/words";
import { networked, query } from "../../shared/addresses";
import { Button, Choices, Note, numberIn, type Option, Select, Tick } from "../../shared/controls";
import { may } from "../../shared/memory";
import { download } from "../../shared/server";
import type { Cell, Hex, Loose, Move, Played } from "../../shared/types";
import { joined, range, t } from "../../shared/words";
import type { MatchPart, Playing } from "../game";
import { EditionFields, editionIn } from "../printed/edition";
import { colourOf, paint, Swatch } from "../printed/paints";
import { CardActions, cardText, holds, Seats } from "./cards";

export const PAPER = "#fffdf7"; // in the dark too, so that a black pen shows
const MOST_HINTS = 150; // with more edges than this to choose from, any will do

/** An edge, or a cell to sign. Its `hex` is the part of the sheet that is nearest to it. */
type Place = { hex: Hex; edge?: Cell[]; path?: string; player?: number | null };

export const blankSheet = (edition?: object | null) =>
  download(`blank-sheet.pdf?${query({ edition: edition && JSON.stringify(edition) })}`);
const edgeKey = (edge: Cell[]) => edge.map(String).sort().join(" ");

/** Each edge once, with who drew it. */
function edgesOf({ board }: Played) {
  const edges = board.flatMap(({ cell, strokes }) =>
    SIDES.map((side): [string, Place] => {
      const [here, there] = [hexagon(cell), hexagon(beside(cell, side))];
      const [[from, to], edge] = [ends(here, side), [cell, there.cell]];
      const hex = { ...here, corners: [here.center, from, there.center, to] };
      return [edgeKey(edge), { hex, edge, player: strokes?.[side], path: sidePath(here, side) }];
    }),
  );
  return new Map(edges);
}

export function Signature({ cell, colour }: { cell: Cell; colour: string }) {
  const d = `M${hexagon(cell).center}m-27 12c14-6 24-40 12-36s-8 46 8 34 12-22 10-6 14 6 24-6`;
  return <path d={d} fill="none" stroke={paint(colour)} stroke-width="8" />;
}

function draw(played: Played, move?: Move) {
  const [edges, { drawn = [], erased = [] }] = [edgesOf(played), move?.details ?? {}];
  const last = [...drawn.map(([edge]: Loose) => edge), ...erased].map((edge) => edges.get(edgeKey(edge))?.path);
  const cells = played.board.map(({ cell, colour, player }) => [
    <path d={outline(hexagon(cell))} fill={PAPER} stroke="#c4baa2" stroke-width="3" />,
    colour && <path d={outline(hexagon(cell), 0.9)} fill={paint(colour)} fill-opacity="0.25" />,
    player != null && <Signature cell={cell} colour={colourOf(played, player)} />,
  ]);
  const stroke = ({ path, player }: Place) =>
    player != null && <path class="stroke" d={path} stroke={paint(colourOf(played, player))} stroke-width="13" />;
  const mark = <path class="last" d={last.join("")} stroke="#a5d8ff" stroke-width="36" />;
  return { cells: played.board.map((each) => each.cell), marks: [cells, mark, [...edges.values()].map(stroke)] };
}

type DrawingProps = Playing & { player: number; offered: Place[] };

/** A tap chooses an edge or a cell, and a button confirms it, since they are small on a phone. */
function Drawing({ session, player, offered }: DrawingProps) {
  const [chosen, choose] = useState<Place | null>(null);
  const spots = offered.map((place) => {
    const { hex, edge } = place;
    const label = edge ? t("edgeName", { first: edge[0], second: edge[1] }) : t("plainCell", hex);
    return { hex, label, kind: "edge", pick: () => choose(place) };
  });
  const action = !chosen?.edge ? "sign" : chosen.player == null ? "draw" : "erase";
  const confirm = () =>
    session.enter({ action, player, edge: chosen?.edge, cell: chosen?.edge ? null : chosen?.hex.cell });
  const hints = offered.length < MOST_HINTS ? offered.map(({ path }) => path).join("") : "";
  return [
    <Position played={session.match} spots={spots.length ? spots : undefined} margin={0.2}>
      <path d={hints} stroke="#f5b32b" stroke-opacity="0.75" stroke-width="16" />
      {chosen && (chosen.path ? <Line d={chosen.path} size={16} colour="#fff" rim={DARK} /> : <Rim hex={chosen.hex} />)}
    </Position>,
    chosen && <Button kind="main" onTap={confirm} children={t(`do.${action}`)} />,
  ];
}

/** With a real deck, anyone may draw, erase or sign at any time. */
function RealDeck({ session }: Playing) {
  const { match } = session;
  const [[chosen, pick], [wanted, setWanted], values] = [useState(0), useState(false), range(match.totals.length)];
  const closed = match.board.filter(({ strokes, player }) => player === null && !strokes?.includes(null));
  const signing = wanted && closed.length > 0;
  const offered = signing ? closed.map(({ cell }) => ({ hex: hexagon(cell) })) : [...edgesOf(match).values()];
  const face = (player: number) => [<Swatch name={colourOf(match, player)} />, nameOf(match, player)];
  return [
    <Choices legend={t("field.player")} kind="segments tabs" {...{ values, chosen, face, pick }} />,
    <Drawing key={`${match.version} ${signing}`} session={session} player={chosen} offered={offered} />,
    closed.length > 0 && <Tick label={t("signACell")} on={signing} flip={setWanted} />,
    <Note>{t("realDeckNote")}</Note>,
  ];
}

function PhonesAsDeck({ session }: Playing) {
  const { match } = session;
  const [player, edges, last] = [match.due ?? 0, edgesOf(match), match.moves.findLast((move) => !move.taken_back)];
  const offered = holds(match, player) ? match.choices.edges.map((edge: Cell[]) => edges.get(edgeKey(edge))) : [];
  const seated = match.totals.some((_, each) => holds(match, each));
  return [
    !seated && <Seats session={session} />,
    last && (last.details.card || last.details.signed?.length > 0) && <b>{moveLine(match, last)}</b>,
    <Drawing key={JSON.stringify(match.choices)} session={session} player={player} offered={offered} />,
    <CardActions session={session} />,
    seated && <Seats session={session} folded />,
  ];
}

function Play({ session }: Playing) {
  const { finished, setup, moves } = session.match;
  if (finished || !may.write) return <Position played={session.match} />;
  const print = networked && (
    <Button kind="quiet" icon={Printer} onTap={() => blankSheet(setup.edition)} children={t("blankSheet")} />
  );
  return [setup.deck ? <PhonesAsDeck session={session} /> : <RealDeck session={session} />, !moves.length && print];
}

const seats = () => range(6).map((at): Option => [at, t("player", { n: at + 1 })]);

export default {
  seats: [2, 6],
  tapped: true,
  setupFields: (setup) => [
    <Tick label={t("phonesAreDeck")} name="deck" on={setup?.deck ?? true} />,
    <Select label={t("whoStarts")} name="first" options={seats()} chosen={setup?.first} />,
    <Tick label={t("anticlockwise")} name="anticlockwise" on={setup?.clockwise === false} />,
    <EditionFields game="beerush" agreed={setup?.edition} />,
  ],
  setupFrom: (data) => ({
    deck: data.has("deck"),
    first: numberIn(data, "first"),
    clockwise: !data.has("anticlockwise"),
    ...editionIn(data),
  }),
  terms: ({ setup }) => [t(setup.deck ? "phonesAreDeck" : "realDeck")],
  status(played) {
    const { step, strokes_left: n } = played.choices ?? {};
    return step && t(`step.${step}`, { name: nameOf(played, played.due ?? 0), n });
  },
  advice: () => "rushAdvice",
  colour: (played, player) => colourOf(played, player),
  detail: ({ choices }, player) => choices?.cards?.[player] > 0 && t("cardsDown", { n: choices.cards[player] }),
  moveText(played, { player, details }) {
    const { action, rival, holder, card } = details;
    const kinds = ["drawn", "erased", "signed"].filter((kind) => details[kind]?.length);
    const values = { name: nameOf(played, rival ?? holder ?? player), card: card ? cardText(card) : "?" };
    const counts = kinds.map((kind) => t(`did.${kind}`, { n: details[kind].length }));
    return joined([action && t(`did.${action}`, values), ...counts], ", ");
  },
  ...{ draw, Play },
} satisfies MatchPart;
