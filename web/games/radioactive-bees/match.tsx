// A match of Radioactive Bees: a photo after each turn, or a board to tap each tile on.
import { RotateCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { Board, Glyph } from "../../board/Board";
import { beside, frameOf, hexagon, outline, plus, SIDES, same, sidePath, turned } from "../../board/geometry";
import { DARK, Dot, Label, Line, oval, Placed, Ring } from "../../board/marks";
import { Position } from "../../board/Position";
import { PlayerField } from "../../match/fields";
import type { Offer } from "../../match/offer";
import { nameOf, sideOptions } from "../../match/words";
import { Button, Card, Choices, Form, Note, Select } from "../../shared/controls";
import { may } from "../../shared/memory";
import type { Cell, Loose, Match, Move, Played } from "../../shared/types";
import { joined, range, signed, t } from "../../shared/words";
import type { MatchPart, Playing } from "../game";
import { Sign } from "../honeycombs/art";
import { EditionFields, editionIn, shapeName } from "../printed/edition";
import { colourOf, paint, paintName, Swatch } from "../printed/paints";

type Held = { shape: string; rings: number };
type Placing = Held & { cell: Cell; turn: number };
type Laid = { cells: Cell[]; player: number; rings: number | null; layer: number };

const kindOf = ({ shape, rings }: Held) => `${rings} ${shape}`;

function rimOf(cells: Cell[]) {
  const outer = (cell: Cell) => SIDES.filter((side) => !cells.some((each) => same(each, beside(cell, side))));
  return cells.flatMap((cell) => outer(cell).map((side) => sidePath(hexagon(cell), side))).join("");
}

/** Its bee is on the first of its cells. */
export function LaidTile({ cells, colour, rings, layer }: Omit<Laid, "player"> & { colour: string }) {
  const hexes = cells.map(hexagon);
  const [at, fill, steps] = [hexes[0].center, paint(colour), layer > 1 && `▲${layer}`];
  const halo = range(rings ?? 0).map((ring) => oval(...at, 30 + 5 * ring));
  return (
    <g class="laid">
      <path d={hexes.map((hex) => outline(hex)).join("")} fill={fill} stroke={fill} />
      <path d={rimOf(cells)} stroke={DARK} stroke-width="5" />
      {rings !== null && [
        <path d={oval(...at, 25)} fill="#fffaec" />,
        <path d={halo.join("")} fill="none" stroke="#d8ff3c" stroke-width="3" />,
        <Placed at={at} size={21} children={<Sign name="bee" />} />,
        rings > 0 && <Label at={plus(at, [26, -24])} size={26} children={rings} />,
      ]}
      {steps && hexes.map(({ center }) => <Label at={plus(center, [0, 38])} size={17} children={steps} />)}
    </g>
  );
}

const tilesOn = (played: Played, laid: Laid[]) => [
  played.board.map(({ cell }) => <path d={outline(hexagon(cell), 0.94)} fill="#fffaec" fill-opacity="0.55" />),
  laid.map((tile) => <LaidTile {...tile} colour={colourOf(played, tile.player)} />),
];

/** The hall sends only what shows on each cell, and not which cells are one tile. */
function draw(played: Played, move?: Move) {
  const seen = played.board.flatMap(({ cell, player, bee, rings = 0, height = 1 }) =>
    player == null ? [] : { cells: [cell], player, rings: bee ? rings : null, layer: height },
  );
  const { cells, round_end: clears } = move?.details ?? {};
  // The tile that ends a round also clears the board.
  const laid = played.choices && (clears ? played.choices.last_round : played.choices)?.laid;
  const mark = cells && (laid || !clears) && <Line kind="last" d={rimOf(cells)} size={6} />;
  return { cells: played.board.map(({ cell }) => cell), marks: [tilesOn(played, laid ?? seen), mark] };
}

/** What this phone is about to lay. It is drawn anew when the match moves on. */
function Laying({ session }: Playing) {
  const { match } = session;
  const { hands, shapes, laid, moves } = match.choices;
  const [player, setPlayer] = useState(match.due ?? 0);
  const [[kind, setKind], [aimed, setAimed]] = [useState(kindOf(moves[0] ?? {})), useState<Placing | null>(null)];
  const [hand, colour] = [hands[player] as Held[], colourOf(match, player)];
  const held = hand.find((tile) => kindOf(tile) === kind) ?? hand[0];
  const chosen = held && kindOf(held);
  const legal = (moves as Placing[]).filter((move) => kindOf(move) === chosen);
  // A tap puts the bee on a cell, turned a legal way if there is one. Another tap there takes the next.
  const aim = (cell: Cell) => () => {
    const turns = legal.filter((move) => same(move.cell, cell)).map(({ turn }) => turn);
    const now = aimed && same(aimed.cell, cell) ? aimed.turn : -1;
    setAimed({ ...held, cell, turn: turns.find((turn) => turn > now) ?? turns[0] ?? (now + 1) % 6 });
  };
  const spots = match.board.map(({ cell, height: n }) => ({
    hex: hexagon(cell),
    label: t("cellName", { cell, n }),
    pick: aim(cell),
  }));
  const face = (each: string) => {
    const alike = hand.filter((tile) => kindOf(tile) === each);
    const [{ shape, rings }] = alike;
    const tile = <LaidTile cells={shapes[shape]} colour={colour} rings={rings} layer={1} />;
    return [
      <Glyph frame={frameOf(shapes[shape].map(hexagon), 4)}>{tile}</Glyph>,
      `${shapeName(shape)} ×${alike.length}`,
    ];
  };
  const cells = aimed && shapes[aimed.shape].map((cell: Cell) => plus(aimed.cell, turned(cell, aimed.turn)));
  const [values, pick] = [[...new Set(hand.map(kindOf))], (each: string) => [setKind(each), setAimed(null)]];
  const starter = { options: sideOptions(match), chosen: player, pick: (each: string) => setPlayer(Number(each)) };
  return [
    <Position played={match} spots={spots} move={laid.length ? undefined : null}>
      {legal.map(({ cell }) => (
        <Dot at={plus(hexagon(cell).center, [0, -36])} size={7} colour="#74c0fc" />
      ))}
      <g opacity="0.8">{aimed && <LaidTile cells={cells} colour={colour} rings={aimed.rings} layer={1} />}</g>
    </Position>,
    aimed && (
      <div class="row even">
        <Button
          icon={RotateCw}
          onTap={() => setAimed({ ...aimed, turn: (aimed.turn + 1) % 6 })}
          children={t("rotate")}
        />
        <Button kind="main" onTap={() => session.enter({ ...aimed, player })} children={t("lay")} />
      </div>
    ),
    <Choices legend={t("inHand")} kind="tabs choices" {...{ values, chosen, face, pick }} />,
    !laid.length && <Select label={t("whoStarts")} {...starter} />,
    <Note>{t("beeHint")}</Note>,
  ];
}

/** The round that has just ended, with the bees that gained a ring. */
function RoundEnd({ match }: { match: Match }) {
  const { round, bees, laid } = match.choices.last_round;
  const gained = sideOptions(match).map(([player, name]) => {
    const n = bees.filter((bee: Laid) => bee.player === player).length;
    return <p children={[<Swatch name={colourOf(match, player)} />, t("ringsGained", { name, n })]} />;
  });
  const rings = bees.map(({ cell }: Placing) => <Ring at={hexagon(cell).center} size={38} />);
  const hexes = match.board.map(({ cell }) => hexagon(cell));
  return (
    <Card title={t("roundOver", { n: round })}>
      {gained}
      <Board label={t("beesThatGained")} hexes={hexes} children={[tilesOn(match, laid), rings]} />
      <Note>{t(match.finished ? "queenMade" : "putRingsOn")}</Note>
    </Card>
  );
}

function Play({ session }: Playing) {
  const { match } = session;
  const ended = match.choices.last_round && (match.finished || !match.choices.laid.length);
  const passes: number[] = match.moves.findLast((move) => !move.taken_back)?.details.passes ?? [];
  const laying = may.write && !match.finished && <Laying key={match.version} session={session} />;
  return [
    ended && <RoundEnd match={match} />,
    passes.map((player) => <b role="status">{t("passes", { name: nameOf(match, player) })}</b>),
    laying || (!ended && <Position played={match} />),
  ];
}

/** A photo that no move explains may be the only one of its round. */
function roundsEnd(offer: Offer) {
  const whose = offer.view.reading.boards[0].awards.map(({ owner }, at) => {
    const [known, label] = [offer.match.details.colours.indexOf(owner), [<Swatch name={owner} />, paintName(owner)]];
    return <PlayerField label={label} match={offer.match} chosen={known < 0 ? at : known} />;
  });
  const save = (data: FormData) => offer.enter({ position: true, owners: data.getAll("player").map(Number) });
  return [
    <Form submit={save} label={t("countRings")} children={<div class="fields">{whose}</div>} />,
    <Button onTap={() => offer.enter()} children={t("addToMatch")} />,
  ];
}

export default {
  seats: [1, 4],
  tapped: true,
  setupFields: (setup) => <EditionFields game="radioactive-bees" agreed={setup?.edition} />,
  setupFrom: (data) => editionIn(data),
  advice: () => "beesAdvice",
  colour: (played, player) => colourOf(played, player),
  detail: ({ choices, finished }, player) =>
    !finished && choices?.ring_points[player] > 0 && t("ringsToCome", { n: choices.ring_points[player] }),
  moveText: (played, { details: { shape, layer, covered = [], passes = [], round_end: end } }) =>
    joined([
      shape && joined([shapeName(shape), layer && t("layer", { n: layer })], ", "),
      ...covered.map((each: Loose) => t("covers", { name: nameOf(played, each.player), points: signed(each.points) })),
      ...passes.map((player: number) => t("passes", { name: nameOf(played, player) })),
      end ? t("roundOver", { n: end.round }) : !shape && t("roundEndPhoto"),
    ]),
  offer: (offer) => offer.refusal && roundsEnd(offer),
  ...{ draw, Play },
} satisfies MatchPart;
