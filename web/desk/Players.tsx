// The desk's list of players: check-in, latecomers, dropouts, names and byes.
import { UserPlus } from "lucide-preact";
import { useState } from "preact/hooks";
import { answersTo, byName, lotOf, type Player } from "../hall/event";
import {
  Button,
  Field,
  Form,
  Note,
  numberIn,
  type Option,
  optionsOf,
  Select,
  Tick,
  textIn,
  typed,
} from "../shared/controls";
import { closeSheet } from "../shared/navigation";
import { ask } from "../shared/server";
import { confirmDelete, show, showForm } from "../shared/sheets";
import type { Desk, Round } from "../shared/types";
import { joined, named, range, t } from "../shared/words";
import { EntryList, playersIn } from "./entries";
import { changesTo } from "./plan";

const pathOf = (desk: Desk, { id }: Player) => `tournaments/${desk.id}/players/${id}` as const;
const change = (desk: Desk, player: Player, changes: object) => ask("PATCH", pathOf(desk, player), changes);

function addPlayers({ id, plan: { teams = false }, schedule }: Desk) {
  const add = async (data: FormData) =>
    ask("POST", `tournaments/${id}/players`, { players: await playersIn(data, teams), check_in: !data.has("present") });
  const fields = [
    <EntryList teams={teams} />,
    <Tick label={t("desk.status.present")} name="present" on />,
    schedule.length > 0 && <Note>{t("desk.lateHint")}</Note>,
  ];
  showForm(t("desk.addPlayers"), add, fields, t("desk.add"));
}

function editPlayer(desk: Desk, player: Player) {
  const { id, name, rating, members = [], byes = {}, status } = player;
  const playedIn = (round?: Round) => lotOf(round, id).pairing;
  const free = range(desk.main_rounds, 1).filter((n) => !playedIn(desk.schedule[n - 1]));
  const save = (data: FormData) => {
    const team = desk.plan.teams && {
      members: textIn(data, "members")
        .split("\n")
        .filter((each) => each.trim()),
    };
    const asked = free
      .filter((n) => data.get(`bye ${n}`) !== (byes[n] ?? ""))
      .map((n) => [n, data.get(`bye ${n}`) || null]);
    return change(desk, player, {
      ...changesTo(player, { name: data.get("name"), rating: numberIn(data, "rating"), ...team }),
      byes: Object.fromEntries(asked),
    });
  };
  const gone = status === "withdrawn";
  const options = [["", "—"] as Option, ...optionsOf("desk.bye", ["half", "zero", "full"])];
  const remove = () => {
    closeSheet();
    confirmDelete(t("desk.reallyRemove", { name: named(name) }), () => ask("DELETE", pathOf(desk, player)));
  };
  show(named(name), [
    <Form submit={save}>
      <div class="fields">
        <Field label={t("live.name")} name="name" start={name} maxLength={60} required />
        <Field label={t("desk.rating")} name="rating" start={rating} type="number" step="any" />
        {desk.plan.teams && <Field label={t("desk.members")} name="members" rows={2} start={members.join("\n")} />}
        {free.map((n) => (
          <Select label={t("desk.byeIn", { n })} name={`bye ${n}`} options={options} chosen={byes[n] ?? ""} />
        ))}
      </div>
    </Form>,
    <div class="row even">
      <Button
        closes
        onTap={() => change(desk, player, { status: gone ? "present" : "withdrawn" })}
        children={t(gone ? "desk.bringBack" : "desk.withdraw")}
      />
      {!desk.schedule.some(playedIn) && <Button kind="quiet" onTap={remove} children={t("delete")} />}
    </div>,
  ]);
}

export function Players({ desk }: { desk: Desk }) {
  const [[text, setText], players] = [useState(""), byName(desk)];
  const count = (status: string) => players.filter((player) => player.status === status).length;
  const line = (player: Player) => {
    const [{ id, name, rating, members = [], byes = {}, status }, edit] = [player, () => editPlayer(desk, player)];
    const notes = [
      rating,
      members.join(" & ") !== name && members.map(named).join(" & "),
      ...Object.keys(byes).map((n) => t("desk.byeIn", { n })),
    ];
    const flip = () => change(desk, player, { status: status === "present" ? "expected" : "present" });
    return (
      <li key={id}>
        <Button kind="quiet what" onTap={edit} children={[named(name), <small>{joined(notes)}</small>]} />
        <Button
          pressed={status === "present"}
          onTap={status === "withdrawn" ? edit : flip}
          children={t(status === "expected" ? "desk.checkIn" : `desk.status.${status}`)}
        />
      </li>
    );
  };
  return [
    <div class="row ends">
      <p>{t("desk.checkedIn", { n: count("present"), of: players.length - count("withdrawn") })}</p>
      {count("expected") > 0 && (
        <Button onTap={() => ask("POST", `tournaments/${desk.id}/check-in`)} children={t("desk.checkInAll")} />
      )}
      <Button kind="main" icon={UserPlus} onTap={() => addPlayers(desk)} children={t("desk.addPlayers")} />
    </div>,
    <input
      type="search"
      onInput={(event) => setText(typed(event))}
      placeholder={t("desk.search")}
      aria-label={t("desk.search")}
    />,
    <ul class="roster">{players.filter((player) => answersTo(player, text)).map(line)}</ul>,
  ];
}
