// The desk's list of players: check-in, latecomers, dropouts, names and byes.
import { button, closeDialog, confirmFirst, field, form, h, redraw, select, showDialog, tick } from "../../dom.js";
import { ask } from "../../server.js";
import { answersTo, byName } from "../event.js";
import { joined, named, phrase, t } from "../words.js";
import { entryList } from "./entries.js";

const BYES = ["half", "zero", "full"];
const change = (desk, player, changes) => ask("PATCH", `tournaments/${desk.id}/players/${player.id}`, changes);
const playedIn = (round, { id }) => round?.pairings.some(({ players }) => players.includes(id));

function addPlayers(desk) {
  const list = entryList(() => desk.plan.teams);
  const add = async (data) => {
    await ask("POST", `tournaments/${desk.id}/players`, {
      players: await list.players(),
      check_in: !data.has("present"),
    });
    closeDialog();
  };
  showDialog(
    t("desk.addPlayers"),
    form(
      add,
      list.element,
      tick(t("desk.status.present"), { name: "present", checked: true }),
      desk.schedule.length > 0 && h("p", { class: "faint" }, t("desk.lateHint")),
      h("button", { class: "main" }, t("desk.add")),
    ),
  );
}

/** Rounds to come, and those that the player missed. */
function byeFields(desk, player) {
  const options = [["", "—"], ...BYES.map((kind) => [kind, t(`desk.bye.${kind}`)])];
  const numbers = Array.from({ length: desk.main_rounds }, (_, at) => at + 1).filter(
    (number) => !playedIn(desk.schedule[number - 1], player),
  );
  return numbers.map((n) => field(t("desk.byeIn", { n }), select(options, player.byes[n] ?? "", { name: `bye ${n}` })));
}

function editPlayer(desk, player) {
  const save = async (data) => {
    const members = desk.plan.teams
      ? data
          .get("members")
          .split("\n")
          .filter((name) => name.trim())
      : player.members;
    const typed = {
      name: data.get("name"),
      rating: data.get("rating") === "" ? null : Number(data.get("rating")),
      members,
    };
    const byes = [...data].filter(
      ([name, kind]) => name.startsWith("bye ") && kind !== (player.byes[name.slice(4)] ?? ""),
    );
    const changed = Object.entries(typed).filter(([name, value]) => String(value) !== String(player[name]));
    await change(desk, player, {
      ...Object.fromEntries(changed),
      byes: Object.fromEntries(byes.map(([name, kind]) => [name.slice(4), kind || null])),
    });
    closeDialog();
  };
  const gone = player.status === "withdrawn";
  const toggle = () => change(desk, player, { status: gone ? "present" : "withdrawn" }).then(closeDialog);
  const remove = () =>
    confirmFirst(phrase("desk.reallyRemove", player.name), t("delete"), () =>
      ask("DELETE", `tournaments/${desk.id}/players/${player.id}`),
    );
  showDialog(
    named(player.name),
    form(
      save,
      h(
        "div",
        { class: "fields" },
        field(
          t("live.name"),
          h("input", { name: "name", value: player.name, required: true, maxlength: 60, dir: "auto" }),
        ),
        field(t("desk.rating"), h("input", { name: "rating", type: "number", step: "any", value: player.rating })),
      ),
      desk.plan.teams &&
        field(t("desk.members"), h("textarea", { name: "members", rows: 2 }, player.members.join("\n"))),
      h("div", { class: "fields" }, byeFields(desk, player)),
      h("button", { class: "main" }, t("live.save")),
    ),
    h(
      "div",
      { class: "row even" },
      button(t(gone ? "desk.bringBack" : "desk.withdraw"), toggle),
      !desk.schedule.some((round) => playedIn(round, player)) && button(t("delete"), remove, { class: "quiet" }),
    ),
  );
}

function line(desk, player) {
  const here = player.status === "present";
  const byes = Object.keys(player.byes).map((n) => t("desk.byeIn", { n }));
  const members = player.members.join(" & ") !== player.name && joined(player.members.map(named), " & ");
  const notes = joined([player.rating, members && members.length > 0 && members, ...byes], " · ");
  const label = player.status === "expected" ? t("desk.checkIn") : t(`desk.status.${player.status}`);
  const act = () =>
    player.status === "withdrawn"
      ? editPlayer(desk, player)
      : change(desk, player, { status: here ? "expected" : "present" });
  return h(
    "li",
    {},
    button([named(player.name), h("small", { class: "faint" }, notes)], () => editPlayer(desk, player), {
      class: "line",
      "data-key": `player ${player.id}`,
    }),
    button(label, act, { "aria-pressed": String(here), "data-key": `status ${player.id}` }),
  );
}

let typed = "";

export function playersTab(desk) {
  const [players, list] = [byName(desk), h("ul", { class: "roster" })];
  const count = (status) => players.filter((player) => player.status === status).length;
  const fill = () =>
    redraw(
      list,
      players.filter((player) => answersTo(player, typed)).map((player) => line(desk, player)),
    );
  const oninput = ({ target }) => {
    typed = target.value;
    fill();
  };
  fill();
  return [
    h(
      "div",
      { class: "row ends" },
      h("p", {}, t("desk.checkedIn", { n: count("present"), of: players.length - count("withdrawn") })),
      h(
        "div",
        { class: "row" },
        count("expected") > 0 && button(t("desk.checkInAll"), () => ask("POST", `tournaments/${desk.id}/check-in`)),
        button(t("desk.addPlayers"), () => addPlayers(desk), { class: "main", "data-key": "add" }),
      ),
    ),
    h("input", {
      type: "search",
      value: typed,
      oninput,
      placeholder: t("desk.search"),
      "aria-label": t("desk.search"),
      "data-key": "search",
    }),
    list,
  ];
}
