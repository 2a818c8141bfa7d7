// A pairing before it is published. Two taps swap two players.
import { useState } from "preact/hooks";
import { byeText, byName, nameIn, namesIn, roundName, seat, tableName } from "../hall/event";
import { isBusy } from "../hall/state";
import { query } from "../shared/addresses";
import { Button, Note, Tick, Warning } from "../shared/controls";
import { ask } from "../shared/server";
import { confirmFirst, showForm } from "../shared/sheets";
import type { Desk } from "../shared/types";
import { joined, score, t } from "../shared/words";
import { moveTable } from "./pairing";

export const holdupText = (desk: Desk, { holdup } = desk) =>
  holdup &&
  t(`error.${holdup.reason.replace("round-open", "game-open")}`, {
    name: namesIn(desk, holdup.players ?? []),
    n: holdup.places || holdup.round,
  });

export function pairRound(desk: Desk) {
  const pair = (data?: FormData) =>
    ask("POST", `tournaments/${desk.id}/draft?${query({ through: data?.getAll("through") })}`);
  if (desk.holdup?.reason !== "level-at-cut") return pair();
  const boxes = desk.holdup.players?.map((id) => <Tick label={nameIn(desk, id)} name="through" value={id} />);
  const title = t("desk.pair", { n: desk.schedule.length + 1 });
  showForm(title, pair, [<p>{holdupText(desk)}</p>, boxes], title);
}

export function Draft({ desk, draft }: { desk: Desk; draft: NonNullable<Desk["draft"]> }) {
  const [[picked, setPicked], { id, version }] = [useState<number | null>(null), desk];
  const pick = (player: number) => {
    setPicked(picked === null ? player : null);
    if (picked !== null && picked !== player)
      return ask("POST", `tournaments/${id}/draft/swaps`, { players: [picked, player], version });
  };
  const chip = (players: number[], player: number, disabled = false) => (
    <Button key={player} kind="name" pressed={picked === player} disabled={disabled} onTap={() => pick(player)}>
      {seat(desk, players, player)}
      {desk.schedule.length > 0 && <small>{score(desk.standings[player]?.score ?? 0)}</small>}
    </Button>
  );
  const warnings = (players: number[], table: number | null) => {
    const codes = [...new Set(players.flatMap((player) => draft.warnings[player] ?? []))];
    return (
      <p class="bad note">
        {joined([...codes.map((code) => t(`desk.warning.${code}`)), isBusy(table) && t("desk.friendlyThere")], " ") ||
          null}
      </p>
    );
  };
  const missing = byName(desk)
    .filter(({ status }) => status === "expected")
    .map((player) => player.id);
  const discard = () =>
    confirmFirst(t("desk.reallyDiscard"), t("desk.discard"), () => ask("DELETE", `tournaments/${id}/draft`));
  const publish = () => ask("POST", `tournaments/${id}/rounds?version=${version}`);
  return [
    <div class="row ends">
      <h3>{joined([roundName(desk, draft), t("desk.unpublished")])}</h3>
      <div class="row">
        <Button kind="quiet" onTap={discard} children={t("desk.discard")} />
        <Button kind={draft.stale && "main"} onTap={() => pairRound(desk)} children={t("desk.pairAgain")} />
        {!draft.stale && <Button kind="main" onTap={publish} children={t("live.pair", { n: draft.number })} />}
      </div>
    </div>,
    draft.stale ? <Warning>{t("error.stale-draft")}</Warning> : <Note>{t("desk.swapHint")}</Note>,
    missing.length > 0 && <p class="bad">{`${t("desk.notCheckedIn")} ${namesIn(desk, missing)}`}</p>,
    <ul class="tables">
      {draft.pairings.map(({ table, players }, at) => (
        <li>
          <Button
            kind="quiet number"
            label={tableName(table)}
            onTap={() => moveTable({ desk, round: draft, at })}
            children={table ?? "–"}
          />
          <div class="outcomes">{players.map((player) => chip(players, player))}</div>
          {warnings(players, table)}
        </li>
      ))}
      {draft.byes.map((bye) => (
        <li>
          <span class="number" />
          <div
            class="outcomes"
            children={[chip([], bye.player, bye.kind !== "odd"), <span class="name faint">{byeText(bye)}</span>]}
          />
          {warnings([bye.player], null)}
        </li>
      ))}
    </ul>,
  ];
}
