// The phones as BeeRush's deck. A face-down card is fetched only by a phone that holds its viewer's seat.
import { signal } from "@preact/signals";
import { Eye, Shuffle } from "lucide-preact";
import { askFor, type Session } from "../../match/session";
import { nameOf, sideOptions } from "../../match/words";
import { Button, Card, Fold, Note, numberIn, type Option, Select } from "../../shared/controls";
import { failed } from "../../shared/failure";
import { recall, store } from "../../shared/memory";
import { ask } from "../../shared/server";
import { confirmFirst, show } from "../../shared/sheets";
import type { Loose, Match, Nodes } from "../../shared/types";
import { range, t } from "../../shared/words";
import type { Playing } from "../game";

const [STORED, MOST_KEPT] = ["hivesight-seats", 60];
/** By match and player. A phone that is passed round holds every seat. */
const keys = signal<Record<string, string>>(JSON.parse(recall(STORED) ?? "{}"));

function keep(seat: string, key: string) {
  const kept = Object.entries({ ...keys.value, [seat]: key }).filter(([, each]) => each);
  keys.value = Object.fromEntries(kept.slice(-MOST_KEPT));
  store(STORED, JSON.stringify(keys.value));
}

export const holds = (match: Match, player: number) => `${match.id}/${player}` in keys.value;
export const cardText = ({ does, strokes }: Loose) => t(`card.${does}`, { n: strokes });

async function secretsOf({ id }: Match, player: number): Promise<Loose> {
  const headers = { "Seat-Key": keys.value[`${id}/${player}`] };
  const { secrets } = await ask("GET", `matches/${id}/seats/${player}`, undefined, { headers }).catch((error) => {
    if (failed(error, "seat-lost")) keep(`${id}/${player}`, "");
    throw error;
  });
  return secrets;
}

function take(match: Match, players: number[]) {
  const [{ id }, wanted] = [match, players.filter((player) => !holds(match, player))];
  const contested = wanted.some((player) => match.seats.includes(player));
  const sit = async () => {
    for (const at of wanted)
      keep(`${id}/${at}`, (await ask("POST", `matches/${id}/seats/${at}?take_over=${contested}`)).key);
  };
  return contested ? confirmFirst(t("takeSeatOver"), t("takeSeat"), sit, <Note>{t("takeSeatOverHint")}</Note>) : sit();
}

export function Seats({ session: { match }, folded }: Playing & { folded?: boolean }) {
  const seats = sideOptions(match).map(([player, name]) => (
    <Button pressed={holds(match, player)} onTap={() => take(match, [player])} children={t("iAm", { name })} />
  ));
  const all = <Button onTap={() => take(match, range(seats.length))} children={t("passRound")} />;
  const props = { title: t("whoseThisPhone"), children: <div class="row even" children={[seats, all]} /> };
  return folded ? <Fold {...props} /> : <Card kind="asking" {...props} />;
}

async function give(session: Session, player: number) {
  const { giving } = await secretsOf(session.match, player);
  const put = (rival: number) => () => session.enter({ action: "give", player, rival });
  const to = ([rival, name]: Option<number>) =>
    rival !== player && <Button closes onTap={put(rival)} children={t("putBefore", { name })} />;
  const rivals = <div class="row even">{sideOptions(session.match).map(to)}</div>;
  askFor(session, t("topCard"), { below: [<p class="playing-card">{cardText(giving)}</p>, rivals] });
}

async function showLook(match: Match, player: number) {
  const { looked } = await secretsOf(match, player);
  const line = (name: string) => (card: object) => <li class="row ends" children={[name, <b>{cardText(card)}</b>]} />;
  const held = sideOptions(match).map(([at, name]) => looked.table[at].map(line(name)));
  const list = <ul class="stack" children={[held, looked.top && line(t("topCard"))(looked.top)]} />;
  show(t("onlyFor", { name: nameOf(match, player) }), [list, <Note>{t("closeThenPass")}</Note>]);
}

function swap(session: Session, player: number, holders: number[]) {
  const options = sideOptions(session.match).filter(([holder]) => holders.includes(holder));
  const sources = (data: FormData) => session.match.totals.map((_, at) => numberIn(data, `${at}`) ?? at);
  const submit = (data: FormData) => session.enter({ action: "swap", player, sources: sources(data) });
  const fields = options.map(([holder, name], at) => (
    <Select label={t("getsCardOf", { name })} name={`${holder}`} options={options} chosen={holders[at + 1]} />
  ));
  askFor(session, t("swapCards"), { submit, fields, label: t("swapCards") });
}

/** What the player who must act can do with the cards, and what those on this phone last saw. */
export function CardActions({ session }: Playing) {
  const { match } = session;
  const [{ step, cards }, player] = [match.choices, match.due ?? 0];
  const [name, holders] = [nameOf(match, player), range(cards.length).filter((holder) => cards[holder])];
  const look = () => session.enter({ action: "look", player }).then(() => showLook(match, player));
  const turnUp = (holder: number) =>
    range(cards[holder]).map((index) => (
      <Button kind="main" onTap={() => session.enter({ action: "turn-up", player, holder, index })}>
        {step === "forced" ? t("turnUpNumber", { n: index + 1 }) : t("turnUpBefore", { name: nameOf(match, holder) })}
      </Button>
    ));
  const swapping = <Button icon={Shuffle} onTap={() => swap(session, player, holders)} children={t("swapCards")} />;
  const actions: Record<string, Nodes> = {
    turn: [holders.length > 1 && swapping, <Button icon={Eye} onTap={look} children={t("lookAtCards")} />],
    give: <Button kind="main" icon={Eye} onTap={() => give(session, player)} children={t("seeTopCard", { name })} />,
    forced: turnUp(player),
    closing: holders.map(turnUp),
  };
  const lastOf = (each: number) => match.moves.findLast((move) => move.player === each && !move.taken_back);
  const lookers = sideOptions(match).filter(([each]) => holds(match, each) && lastOf(each)?.details.action === "look");
  const again = lookers.map(([each, name]) => (
    <Button kind="quiet" onTap={() => showLook(match, each)} children={t("lookAgain", { name })} />
  ));
  const own = holds(match, player) ? actions[step] : <Note>{t("waitingFor", { name })}</Note>;
  return <div class="row even" children={[own, again]} />;
}
