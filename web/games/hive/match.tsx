// A match of Hive: a photo after each turn, a tap on its board, or a move in UHP notation.
import { useState } from "preact/hooks";
import type { Spot } from "../../board/Board";
import { beside, hexagon, SIDES, same, tileAt } from "../../board/geometry";
import { BAD, Dot, MoveMark, Rim } from "../../board/marks";
import { Position } from "../../board/Position";
import { nameOf } from "../../match/words";
import { Ask, Button, Choices, Field, Note, Tick, textIn } from "../../shared/controls";
import { may } from "../../shared/memory";
import type { Cell, Move, Played, Schemas } from "../../shared/types";
import { capital, joined, t } from "../../shared/words";
import type { MatchPart, Playing } from "../game";
import { INSECTS, Piece, PieceIcon, pieceName } from "./art";
import { MatchRecord } from "./records";

type Legal = Schemas["HiveMove"] & { uhp: string };
const AS_TYPED = { required: true, maxLength: 40, autocapitalize: "off", spellcheck: false };

function draw({ board, alerts }: Played, move?: Move) {
  const { start, cell } = move?.details ?? {};
  const colour = move?.violations.length && alerts.includes(move.id) ? BAD : undefined;
  const pieces = [...board].sort((a, b) => (a.height ?? 1) - (b.height ?? 1) || a.cell[1] - b.cell[1]);
  const mark = cell && <MoveMark from={start && hexagon(start)} to={hexagon(cell)} colour={colour} />;
  const cells = [...board.map((tile) => tile.cell), ...(start ? [start] : [])];
  return { cells, marks: [pieces.map((tile) => <Piece {...tile} />), mark] };
}

/** In UHP, White is whoever started. */
function uhpText(uhp: string, swapped: boolean) {
  if (uhp === "pass") return t("replay.pass");
  const real = (name: string) => (swapped ? "bw"["wb".indexOf(name[0])] : name[0]) + name[1];
  const [mover, place = ""] = uhp.split(" ");
  const other = place.match(/[wb][QSBGAMLP]/)?.[0];
  const where = other && t(/[-/\\]/.test(place) ? `beside.${real(other)}` : `onto.${real(other)}`);
  return joined([t(INSECTS.includes(mover[1]) ? `insect.${mover[1]}` : "unknown"), where], " ");
}

/** A tap picks a piece, in the hand or on the table, and the next puts it down. */
function Play({ session }: Playing) {
  const { match } = session;
  const [held, hold] = useState<{ from: string | Cell; version: number } | null>(null);
  const from = held?.version === match.version ? held.from : undefined;
  if (match.finished || !may.write) return <Position played={match} />;
  const { moves, hand } = match.choices as { moves: Legal[]; hand: Record<string, number> };
  const pick = (next: string | Cell) => hold(same(next, from) ? null : { from: next, version: match.version });
  const open = moves.filter(({ piece, start }) => same(start ?? piece, from));
  const target = ({ uhp, end }: Legal): Spot => {
    const label = `${uhpText(uhp, match.details.swapped)} (${end})`;
    return { hex: hexagon(end), label, kind: "goal", pick: () => session.enter({ uhp }) };
  };
  const pieces = match.board.filter(({ cell }) => !open.some(({ end }) => same(end, cell)));
  const spots = pieces.map(({ cell, piece }) => ({
    hex: hexagon(cell),
    label: pieceName(piece),
    pick: () => pick(cell),
  }));
  const around = match.board.flatMap(({ cell }) => SIDES.map((side) => beside(cell, side)));
  const piece = Array.isArray(from) ? tileAt(match.board, from)?.piece : from;
  const face = (each: string) => [
    <PieceIcon piece={each} />,
    <span class="unseen">{pieceName(each)}</span>,
    `×${hand[each]}`,
  ];
  return [
    <Position played={match} room={around[0] ? around : [[0, 0]]} margin={0} spots={[...spots, ...open.map(target)]}>
      {Array.isArray(from) && <Rim hex={hexagon(from)} colour="#f5b32b" />}
      {open.map(({ end }) => (
        <Dot kind="target" at={hexagon(end).center} size={17} />
      ))}
    </Position>,
    <Choices legend={t("inHand")} kind="tabs hand" values={Object.keys(hand)} chosen={`${from}`} {...{ face, pick }} />,
    <Note>{piece ? t("moves", { piece: capital(pieceName(piece)), n: open.length }) : t("tapToMove")}</Note>,
  ];
}

export default {
  seats: [2, 2],
  noPoints: true,
  seatLabel: (player) => t(player ? "playsSecond" : "playsFirst"),
  setupFields: (setup) => [
    <Tick label={t("analysis.expansions")} name="expansions" on={setup?.expansions === "MLP"} />,
    <Tick label={t("tournamentRules")} name="tournament" on={setup?.tournament_rules} />,
  ],
  setupFrom: (data) => ({ tournament_rules: data.has("tournament"), expansions: data.has("expansions") ? "MLP" : "" }),
  terms: ({ setup }) => [setup.tournament_rules && t("tournamentRules")],
  advice: ({ board }) => (board.length ? "photoEachTurn" : "hiveFirstPhoto"),
  colour: ({ details }, player) => details.colours[player],
  moveText: ({ details: { swapped } }, { details: { uhp, start } }) =>
    start ? t("movedTo", { move: uhpText(uhp, swapped) }) : uhpText(uhp, swapped),
  moveFields: (_, move) => <Field label={t("uhpMove")} name="uhp" start={move?.details.uhp} {...AS_TYPED} />,
  moveFrom: (data) => ({ uhp: textIn(data, "uhp").trim() }),
  // Two pieces do not show which of them came first.
  offer(offer) {
    if (offer.match.board.length || offer.view.reading.boards[0].tiles.length !== 2) return null;
    const colour = (letter: string, player: number) => (
      <Button onTap={() => offer.enter({ player })} children={t(`colour.${letter}`)} />
    );
    return <Ask question={t("whichColour", { name: nameOf(offer.match, 0) })}>{["w", "b"].map(colour)}</Ask>;
  },
  ...{ draw, Play, Record: MatchRecord },
} satisfies MatchPart;
