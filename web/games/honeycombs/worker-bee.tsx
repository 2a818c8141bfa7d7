// Worker Bee: a score for each side in each round, typed or photographed.
import { Plus } from "lucide-preact";
import { Position } from "../../board/Position";
import { PlayerField, PointsField, pointsIn } from "../../match/fields";
import { MoveSheet } from "../../match/Moves";
import type { Offer } from "../../match/offer";
import { askFor, type Session } from "../../match/session";
import { nameOf, sideOptions } from "../../match/words";
import { PhotoButtons } from "../../photo/Uploads";
import { Ask, Button, Card, NumberField, numberIn, type Option, Select, Tick } from "../../shared/controls";
import { may } from "../../shared/memory";
import { openSheet } from "../../shared/navigation";
import type { Board, Match } from "../../shared/types";
import { figure, joined, range, t } from "../../shared/words";
import type { MatchPart, Playing } from "../game";

/** A match knows its deal, and so has no use for the rule about tiles `inView`. */
export function houseRules(agreed: string[] = [], inView = false) {
  const rules = ["removed-is-free", "only-tips-are-single", ...(inView ? ["unused-to-nearest"] : [])];
  return rules.map((rule) => <Tick label={t(`house.${rule}`)} name="rule" value={rule} on={agreed.includes(rule)} />);
}

/** The rounds that can take a score, from 1. */
const roundsOf = ({ setup, details }: Match) =>
  range(Math.max(setup.target ? 1 : setup.rounds, details.round_points.length), 1);
const roundDue = (match: Match): number => match.details.round_due ?? roundsOf(match).length;
const roundOptions = (match: Match) => roundsOf(match).map((n): Option => [n, t("round", { n })]);
const moveOf = (match: Match, player: number, round: number) =>
  match.moves.findLast((move) => move.player === player && move.details.round === round && !move.taken_back);
const pointsOf = (match: Match, player: number, round: number): number | null =>
  match.details.round_points[round - 1]?.[player] ?? null;
const placeText = (match: Match, player: number, n: number) => `${nameOf(match, player)}, ${t("round", { n })}`;
const scoreText = (match: Match, player: number, round: number) =>
  `${placeText(match, player, round)}: ${figure(pointsOf(match, player, round) ?? "–")}`;

/** One side's round: type its points, photograph it, or correct what is there. */
function askScore(session: Session, player: number, round: number) {
  const { match } = session;
  const move = moveOf(match, player, round);
  const below = <div class="row even" children={<PhotoButtons match={match} wish={{ round, player }} plain />} />;
  if (move && "worth" in move.details) return openSheet(<MoveSheet session={session} id={move.id} children={below} />);
  const submit = (data: FormData) => session.enter({ player, round, points: pointsIn(data) });
  const about = (now: Match) => scoreText(now, player, round);
  askFor(session, placeText(match, player, round), { about, submit, fields: <PointsField />, below });
}

function Rounds({ session }: Playing) {
  const { match } = session;
  const cell = (player: number, round: number) => {
    const [points, move] = [pointsOf(match, player, round), moveOf(match, player, round)];
    const [wrong, unsure] = [move?.details.legal === false, move?.doubts.length && match.alerts.includes(move.id)];
    const said = [points === null ? t("typeMove") : figure(points), wrong && t("notLegal"), unsure && t("notSure")];
    const kind = points !== null ? "filled" : round === match.details.round_due && "due";
    const label = `${placeText(match, player, round)}: ${joined(said, ", ")}`;
    return (
      <Button kind={kind} label={label} disabled={!may.write} onTap={() => askScore(session, player, round)}>
        <small>{t("round", { n: round })}</small>
        {points === null ? <Plus /> : joined([figure(points), wrong && "✕", unsure && "?"], " ")}
      </Button>
    );
  };
  const sides = sideOptions(match).map(([player, name]) => (
    <div class="rounds" children={[<b>{name}</b>, roundsOf(match).map((round) => cell(player, round))]} />
  ));
  return [<Position played={match} />, <Card>{sides}</Card>];
}

/** Enters each comb for its owner, and first asks before it replaces a score. */
function give(offer: Offer, owners: (number | null)[], round: number) {
  const there = (match: Match) => owners.filter((player) => player !== null && pointsOf(match, player, round) !== null);
  const about = (match: Match) =>
    there(match)
      .map((player) => scoreText(match, Number(player), round))
      .join("; ");
  const [fields, submit] = [about(offer.match), () => offer.enter({ owners, round })];
  return fields ? askFor(offer.session, t("replaceScore"), { about, submit, fields, label: t("replace") }) : submit();
}

function whoseCombs(offer: Offer) {
  const { match, wish, view } = offer;
  const [{ boards }, sides, round] = [view.reading, sideOptions(match), wish.round ?? roundDue(match)];
  const [alone, owners] = [boards.length === 1, boards.map((_, index): number | null => wish.owners?.[index] ?? null)];
  // Once only one side is left, the last comb is theirs.
  const pick = (index: number, player: number) => {
    if (alone) return give(offer, [player], round);
    const picked = owners.map((owner, each) => (owner === player ? null : each === index ? player : owner));
    const free = range(sides.length).filter((side) => !picked.includes(side));
    const last = picked[index] === player && free.length === 1 && boards.length === sides.length;
    offer.set({ wish: { ...wish, owners: picked.map((owner) => owner ?? (last ? free[0] : null)) } });
    view.set({ lit: { key: "owner", tiles: boards[index].tiles } });
  };
  const isLikely = (player: number) =>
    "player" in wish ? wish.player === player : pointsOf(match, player, round) === null;
  const comb = (board: Board, index: number) => (
    <Ask question={t(alone ? "whoseComb" : "whoseNumbered", { n: index + 1, points: view.part.headline(board) })}>
      {sides.map(([player, name]) => {
        const look = alone
          ? { kind: isLikely(player) && !sides.every(([each]) => isLikely(each)) && "main" }
          : { pressed: owners[index] === player };
        return <Button {...look} onTap={() => pick(index, player)} children={name} />;
      })}
    </Ask>
  );
  const [unsaid, enter] = [owners.every((owner) => owner === null), () => give(offer, owners, round)];
  const pickRound = (value: string) => offer.set({ wish: { ...wish, round: Number(value) } });
  return [
    boards.map(comb),
    <Select label={t("goesInto")} options={roundOptions(match)} chosen={round} pick={pickRound} />,
    !alone && <Button kind="main" disabled={unsaid} onTap={enter} children={t("addToMatch")} />,
  ];
}

export const workerBee: Partial<MatchPart> = {
  Play: Rounds,
  offer: whoseCombs,
  advice: () => "workerBeeAdvice",
  wish: (match) => ({ round: roundDue(match) }),
  setupFields: (setup) => [
    <div class="fields">
      <NumberField label={t("roundCount")} name="rounds" start={setup?.rounds ?? 3} max={500} />
      <NumberField label={t("target")} name="target" start={setup?.target} max={100000} />
      <NumberField label={t("dealtOrUsual")} name="dealt" start={setup?.dealt} max={1000} />
    </div>,
    houseRules(setup?.house_rules),
  ],
  setupFrom(data) {
    const [rounds, target, dealt] = ["rounds", "target", "dealt"].map((name) => numberIn(data, name));
    return { rounds: rounds ?? 3, target, dealt, house_rules: data.getAll("rule") };
  },
  terms: ({ totals, setup, photo_options: { dealt } }) => [
    t("sideCount", { n: totals.length }),
    dealt && t("tilesEach", { n: dealt }),
    ...setup.house_rules.map((rule) => t(`house.${rule}`)),
  ],
  status({ setup, details: { round_due: n } }) {
    if (setup && !setup.target) return t("roundOf", { n, of: setup.rounds });
    return joined([t("round", { n }), setup && t("playingTo", { n: setup.target })]);
  },
  detail({ details: { calls, tiles } }, player) {
    const call = calls?.findLast((each: { player: number }) => each.player === player);
    return joined([tiles?.[player] && t("tileCount", { n: tiles[player] }), call && !call.clean && t("live.notClean")]);
  },
  moveText: (_, { details: { round, tiles: n } }) =>
    joined([t("round", { n: round }), n && t("tileCount", { n })], ", "),
  moveFields: (match, move) => [
    <PointsField start={move?.points} />,
    <div class="fields">
      <PlayerField match={match} chosen={move?.player} />
      <Select label={t("field.round")} name="round" options={roundOptions(match)} chosen={move?.details.round} />
    </div>,
  ],
  moveFrom: (data) => ({ points: pointsIn(data), player: numberIn(data, "player"), round: numberIn(data, "round") }),
};
