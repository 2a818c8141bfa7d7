// A match of Honeycombs: what its modes share, One Big Honeycomb and the puzzle.
import { distance, hexagon, PITCH, plus, tileAt } from "../../board/geometry";
import { BAD, Label, MoveMark } from "../../board/marks";
import { PlayerField, PointsField, pointsIn } from "../../match/fields";
import type { Offer } from "../../match/offer";
import { nameOf, sideOptions } from "../../match/words";
import { Ask, Button, Card, NumberField, numberIn, optionsOf, Select } from "../../shared/controls";
import { failed } from "../../shared/failure";
import { useAnswer } from "../../shared/loading";
import { ask } from "../../shared/server";
import type { Cell, Loose, Move, Played, Reading } from "../../shared/types";
import { figure, joined, t } from "../../shared/words";
import type { MatchPart, Playing } from "../game";
import { CombTile } from "./art";
import { workerBee } from "./worker-bee";

const TILES_IN_BOX = 52;

/** A photographed move knows its tile by a pixel of its photo, whose cells are those of the board. */
function LastLaid({ played, move: { id, reading, details, violations } }: { played: Played; move: Move }) {
  const { value } = useAnswer(() => (reading && details.at ? ask("GET", `readings/${reading}`) : null), reading);
  const tiles = details.at && value?.id === reading ? (value as Reading).boards[0].tiles : [];
  const cell = details.cell ?? tiles.find((tile) => distance(tile.center, details.at) < 2)?.cell;
  const colour = violations.length && played.alerts.includes(id) ? BAD : undefined;
  return cell && tileAt(played.board, cell) ? <MoveMark to={hexagon(cell)} colour={colour} /> : null;
}

/** In a race each player has a comb of their own, and these are laid side by side. */
function draw(played: Played, move?: Move) {
  const owners = [...new Set(played.board.map(({ player }) => player ?? null))].sort();
  let right = 0;
  const combs = owners.map((owner) => {
    const own = played.board.filter(({ player }) => (player ?? null) === owner);
    if (owner === null || owners.length < 2) return { tiles: own };
    const [across, down] = [own.map(({ cell: [q, r] }) => q + r / 2), -Math.min(...own.map(({ cell }) => cell[1]))];
    const [left, width] = [right, Math.max(...across) - Math.min(...across)];
    const tiles = own.map((tile) => ({
      ...tile,
      cell: plus(tile.cell, [left - Math.min(...across) - down / 2, down]),
    }));
    right += width + 2;
    return {
      tiles,
      name: <Label at={[(left + width / 2) * PITCH, -0.9 * PITCH]} size={44} children={nameOf(played, owner)} />,
    };
  });
  const cells = combs.flatMap(({ tiles }) => tiles.map(({ cell }) => cell));
  const marks = combs.map(({ tiles, name }) => [tiles.map((tile) => <CombTile {...tile} />), name]);
  const headroom: Cell[] = owners.length > 1 ? [[0.5, -0.7]] : [];
  return { cells: [...cells, ...headroom], marks: [marks, move && <LastLaid played={played} move={move} />] };
}

function whoLaid(offer: Offer) {
  const laidBy = (player: number) =>
    offer.enter({ player }).catch((error) => {
      if (!failed(error, "which-tile") || error.problem.reason) throw error;
      const text = t(error.problem.values ? "tapLaidOrCorrect" : "tapLaid", error.problem.values);
      offer.view.set({ asking: { text, pick: ({ cell }) => offer.enter({ player, cell }) } });
    });
  const sides = sideOptions(offer.match).map(([player, name]) => (
    <Button kind={player === offer.match.due && "main"} onTap={() => laidBy(player)} children={name} />
  ));
  const nobody = <Button kind="quiet" onTap={() => offer.enter({ position: true })} children={t("onlyPosition")} />;
  return [<Ask question={t("whoLaid")}>{sides}</Ask>, nobody];
}

const big: Partial<MatchPart> = {
  advice: () => "photoEachTurn",
  offer: whoLaid,
  moveText(_, { points, details: { power, turn, worth = points }, was = {} }) {
    const doubled = power === "double" && worth > 0 && worth % 2 === 0 && !("points" in was);
    const tile = doubled ? `${t("power.double")}: ${worth / 2} × 2` : power ? t(`power.${power}`) : t("laidTile");
    return joined([tile, turn && turn !== "ordinary" && t(`took.${turn}`)], ", ");
  },
  moveFields(match, move) {
    const { turn, power, edges } = move?.details ?? {};
    const powers = [["none", t("power.null")] as const, ...optionsOf("power", ["double", "steal", "extra", "wild"])];
    const turns = optionsOf("turn", ["ordinary", "stolen", "bonus"]);
    return [
      <PointsField start={move?.points} />,
      <div class="fields">
        <PlayerField label={t("whoLaid")} match={match} chosen={move?.player ?? match.due} />
        <Select label={t("field.turn")} name="turn" options={turns} chosen={turn} />
        {edges && <Select label={t("power")} name="power" options={powers} chosen={power} />}
      </div>,
    ];
  },
  moveFrom: (data) => ({ ...Object.fromEntries(data), points: pointsIn(data), player: numberIn(data, "player") }),
};

function Best({ session }: Playing) {
  const best = session.match.details.best.map(({ tiles, points, possible }: Loose) => (
    <div class="row ends">
      <span class="what">
        <b>{tiles ? t("tileCount", { n: tiles }) : "?"}</b>
        <small>{possible && t("possible", { n: possible })}</small>
      </span>
      <b class="total">{figure(points)}</b>
    </div>
  ));
  return best.length > 0 && <Card title={t("best")}>{best}</Card>;
}

const puzzle: Partial<MatchPart> = {
  seats: [0, 4],
  together: true,
  Play: Best,
  moveText: (_, { details }) => (details.tiles ? t("tileCount", { n: details.tiles }) : ""),
  moveFields: (_, move) => [
    <PointsField start={move?.points} />,
    !move && <NumberField label={t("tilesLabel")} name="tiles" start={TILES_IN_BOX} max={1000} />,
  ],
  moveFrom: (data) => ({ points: pointsIn(data), tiles: numberIn(data, "tiles") }),
};

const modes = { "worker-bee": workerBee, big, puzzle };
export default { seats: [2, 4], draw, moveText: () => "", modes } as MatchPart;
