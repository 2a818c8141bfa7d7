// Paper: pairings, result slips, standings, the crosstable and the tables' QR codes.
import { button, h, redraw } from "../dom.js";
import { address, ask } from "../server.js";
import { unreachable } from "./desk/links.js";
import {
  byeText,
  byName,
  crosstable,
  grid,
  nameOf,
  pairingsTable,
  roundName,
  row,
  seat,
  standingsTable,
  title,
  winners,
} from "./event.js";
import { joined, named, t } from "./words.js";

const code = (table) => h("img", { class: "code", src: address(`hall/tables/${table}/code`), alt: t("live.code") });

function alphabetical(desk, round) {
  const line = ({ id }) => {
    const pairing = round.pairings.find(({ players }) => players.includes(id));
    const bye = round.byes.find(({ player }) => player === id);
    if (!pairing) return bye && row("", nameOf(desk, id), byeText(bye));
    const others = pairing.players.filter((player) => player !== id).map((player) => nameOf(desk, player));
    return row(pairing.table, seat(desk, pairing.players, id), joined(others, ", "));
  };
  return grid("pairings", [t("live.table"), t("desk.player"), t("desk.opponent")], byName(desk).map(line));
}

function slip(desk, round, pairing) {
  const parts =
    pairing.games.length > 1
      ? pairing.games.map((_, at) => t("desk.gameNumber", { n: at + 1 }))
      : desk.game_rounds > 1
        ? Array.from({ length: desk.game_rounds }, (_, at) => t("round", { n: at + 1 }))
        : [];
  const boxes = [...parts, ...(desk.scored ? [t("live.column.points")] : []), t("live.result"), t("desk.signature")];
  return h(
    "section",
    { class: "slip" },
    h(
      "div",
      {},
      h("h3", {}, t("desk.table", { n: pairing.table }), " · ", named(title(desk)), " · ", roundName(desk, round)),
      grid(
        "boxes",
        [t("desk.player"), ...boxes],
        pairing.players.map((player) => row(seat(desk, pairing.players, player), ...boxes.map(() => ""))),
      ),
    ),
    code(pairing.table),
  );
}

function codes(desk, round) {
  const planned = Array.from(
    { length: Math.ceil(byName(desk).length / desk.plan.table_size) },
    (_, at) => desk.plan.first_table + at,
  );
  const tables =
    round?.pairings
      .map(({ table }) => table)
      .filter(Boolean)
      .sort((one, other) => one - other) ?? planned;
  return h(
    "div",
    { class: "codes" },
    tables.map((table) =>
      h(
        "section",
        {},
        h("p", { class: "table-number" }, t("desk.table", { n: table })),
        code(table),
        h("p", {}, t("desk.scanHint")),
      ),
    ),
  );
}

export async function printPage(main) {
  const asked = new URLSearchParams(location.search);
  const desk = await ask("GET", `tournaments/${encodeURIComponent(asked.get("tournament") ?? "")}/desk`);
  const round = desk.schedule[Number(asked.get("round")) - 1] ?? desk.schedule.at(-1);
  const heading = (what) => h("h2", {}, joined([named(title(desk)), round && roundName(desk, round), t(what)], " · "));
  const overall = (what) => h("h2", {}, named(title(desk)), " · ", t(what));
  const sheets = {
    pairings: () => round && [heading("desk.pairings"), pairingsTable(desk, round)],
    names: () => round && [heading("desk.pairings"), alphabetical(desk, round)],
    slips: () => round?.pairings.filter(({ table }) => table).map((pairing) => slip(desk, round, pairing)),
    standings: () => [heading("desk.standings"), winners(desk), standingsTable(desk)],
    crosstable: () => [overall("desk.crosstable"), crosstable(desk)],
    codes: () => codes(desk, round ?? desk.draft),
  };
  const what = asked.get("what") ?? "";
  const warning = ["slips", "codes"].includes(what) && (await unreachable());
  redraw(
    main,
    h(
      "div",
      { class: "stack screen" },
      warning,
      button(t("desk.print"), () => print(), { class: "main" }),
    ),
    h(
      "div",
      { class: `paper ${what}` },
      (Object.hasOwn(sheets, what) ? sheets[what] : sheets.pairings)() ?? t("desk.notBegun"),
    ),
  );
}
