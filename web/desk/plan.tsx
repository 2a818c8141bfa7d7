// The form of a new tournament, and of the settings of one under way.
import { useState } from "preact/hooks";
import { titleOf } from "../games";
import { EditionFields, editionIn } from "../games/printed/edition";
import { title } from "../hall/event";
import { run } from "../shared/actions";
import {
  Button,
  Field,
  Fold,
  Form,
  NumberField,
  numberIn,
  type Option,
  optionsOf,
  Select,
  Tick,
  textIn,
} from "../shared/controls";
import { go } from "../shared/navigation";
import { ask } from "../shared/server";
import { confirmDelete, show } from "../shared/sheets";
import type { Desk, Loose, Nodes } from "../shared/types";
import { range, score, t } from "../shared/words";
import { EntryList, playersIn } from "./entries";

const SYSTEMS = ["swiss", "round-robin", "double-round-robin"];
const TIE_BREAKS = ["buchholz", "buchholz-cut-1", "direct", "sonneborn-berger", "wins", "points", "buchholz-played"];
/** What an empty field means. */
const NUMBERS = {
  rounds: null,
  knockout: 0,
  round_minutes: null,
  clock_minutes: null,
  clock_increment: 0,
  first_table: 1,
  bye_score: null,
};
const FIXED = { table_size: 2, games: 1 }; // once a round is paired
type Offered = { game: string; mode: string | null; printed?: boolean; has_deck?: boolean }[];

export function GameFields({ games }: { games: Offered }) {
  const [at, choose] = useState("0");
  const { game, printed, has_deck } = games[Number(at)];
  return [
    <Select label={t("game")} name="game" options={[...games.map(titleOf).entries()]} chosen={at} pick={choose} />,
    has_deck && <Tick label={t("live.deck")} name="deck" />,
    printed && <EditionFields key={game} game={game} />,
  ];
}

export function rulesIn(games: Offered, data: FormData): Loose {
  const { game, mode, printed } = games[Number(data.get("game"))];
  return { game, ...(mode && { mode }), ...(printed && editionIn(data)), deck: data.has("deck") };
}

function PlanFields({ desk, children }: { desk?: Desk; children?: Nodes }) {
  const plan: Loose = desk?.plan ?? { ...NUMBERS, ...FIXED, tie_breaks: [] };
  const begun = Boolean(desk?.schedule.length);
  const number = (name: string, more: object) => (
    <NumberField
      label={t(`desk.${name}`)}
      name={name}
      start={plan[name] || ""}
      placeholder={t("desk.none")}
      {...more}
    />
  );
  const choice = (name: string, options: Option[], disabled = begun) => (
    <Select label={t(`desk.${name}`)} chosen={plan[name] ?? ""} {...{ name, options, disabled }} />
  );
  const figures = (values: number[]) => values.map((each): Option => [each, score(each)]);
  const usual = ["", t("desk.usual")] as const;
  const ties = [plan.tie_breaks.length ? (["", t("desk.none")] as const) : usual, ...optionsOf("desk.tie", TIE_BREAKS)];
  const tie = (at: number) => (
    <Select
      label={t("desk.tieBreak", { n: at + 1 })}
      name="tie_breaks"
      options={ties}
      chosen={plan.tie_breaks[at] ?? ""}
    />
  );
  return [
    <Field label={t("live.name")} name="name" maxLength={100} start={plan.name} />,
    children,
    <div class="fields">
      {choice("system", optionsOf("live", SYSTEMS))}
      {number("rounds", { max: 256, placeholder: t("desk.asNeeded") })}
      {choice("table_size", figures([2, 3, 4]))}
      {choice("games", figures([1, 2]))}
      {number("knockout", { min: 2, max: 64 })}
      {["round_minutes", "clock_minutes"].map((name) => number(name, { min: 0.1, step: "any" }))}
      {number("clock_increment", { min: 0, step: "any" })}
    </div>,
    <Fold title={t("desk.moreSettings")} open={Boolean(desk)}>
      <div class="fields">
        {range(Math.max(plan.tie_breaks.length, 4)).map(tie)}
        {choice("bye_score", [...(desk ? [] : [usual]), ...figures([1, 0.5, 0])], false)}
        {number("first_table", { max: 999, required: true })}
      </div>
      <Tick label={t("desk.automatic")} name="automatic" on={plan.automatic} />
    </Fold>,
  ];
}

function planIn(data: FormData) {
  const numbers = Object.entries({ ...NUMBERS, ...(data.has("system") && FIXED) }).map(([name, empty]) => [
    name,
    numberIn(data, name) ?? empty,
  ]);
  const tie_breaks = [...new Set(data.getAll("tie_breaks").filter(Boolean))];
  const system = data.has("system") && { system: data.get("system") };
  return {
    ...Object.fromEntries(numbers),
    ...system,
    name: textIn(data, "name"),
    tie_breaks,
    automatic: data.has("automatic"),
  };
}

function NewTournament({ games }: { games: Offered }) {
  const [teams, setTeams] = useState(false);
  const create = async (data: FormData) => {
    const [players, check_in] = [await playersIn(data, teams), data.has("check_in")];
    const { id } = await ask("POST", "tournaments", {
      ...planIn(data),
      ...rulesIn(games, data),
      players,
      teams,
      check_in,
    });
    const ready = players.length > 1 && !check_in;
    if (ready) await run(() => ask("POST", `tournaments/${id}/draft`)); // if it fails, the desk says what holds it up
    await go(`#${id}/${ready ? "round" : "players"}`);
  };
  return (
    <Form submit={create} label={t("create")}>
      <PlanFields>
        <GameFields games={games} />
        <EntryList teams={teams} />
        <Tick label={t("desk.teams")} flip={setTeams} />
        <Tick label={t("desk.checkInFirst")} name="check_in" />
      </PlanFields>
    </Form>
  );
}

export const newTournament = async () =>
  show(t("live.newTournament"), <NewTournament games={await ask("GET", "hall/games")} />);

/** Only what was changed here is sent, so that another phone's changes stand. */
export const changesTo = (old: Loose, fields: object) =>
  Object.fromEntries(Object.entries(fields).filter(([name, value]) => `${value}` !== `${old[name]}`));

export function showSettings(desk: Desk) {
  const change = (changes: object) => ask("PATCH", `tournaments/${desk.id}`, changes);
  const erase = () => ask("DELETE", `tournaments/${desk.id}`).then(() => go("#", { replace: true }));
  const remove = () => confirmDelete(t("desk.reallyDelete", { name: title(desk) }), erase);
  show(t("desk.settings"), [
    <Form submit={(data) => change(changesTo(desk.plan, planIn(data)))} children={<PlanFields desk={desk} />} />,
    <div class="row even">
      <Button closes onTap={() => change({ put_away: true })} children={t("desk.putAway")} />
      <Button kind="quiet" onTap={remove} children={t("delete")} />
    </div>,
  ]);
}
