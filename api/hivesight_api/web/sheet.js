// The score sheet of Honeycombs.
import { photoButtons } from "./capture.js";
import { button, closeDialog, field, form, h, select, showDialog, tick } from "./dom.js";
import { ask } from "./server.js";
import { HOUSE_RULES, MODES, choose, currentSheet, refresh, sideName } from "./state.js";
import { language, t } from "./words.js";

function done() {
  closeDialog();
  refresh();
}

/** The form for a new sheet, or for changing `sheet`. */
function setupForm(sheet) {
  const save = async (data) => {
    const sides = data.getAll("side").map((names) => names.split("&").map((name) => name.trim()).filter(Boolean));
    const setup = {
      name: sheet?.name ?? "",
      mode: sheet?.mode ?? data.get("mode"),
      sides: sides.filter((side) => side.length),
      target: Number(data.get("target")) || null,
      house_rules: data.getAll("rule"),
    };
    choose({ sheet: (await (sheet ? ask("PUT", `sheets/${sheet.id}`, setup) : ask("POST", "sheets", setup))).id });
    done();
  };
  const names = [0, 1, 2, 3].slice(0, sheet?.entries.length ? sheet.sides.length : 4).map((side) =>
    h("input", { name: "side", maxlength: 60, pattern: "[^&]*&?[^&]*", autocomplete: "off", value: sheet?.sides[side]?.join(" & ") }));
  const racing = h("div", { class: "stack" },
    field(t("target"), h("input", { name: "target", type: "number", min: 1, max: 100000, value: sheet?.target })),
    HOUSE_RULES.map((rule) => tick(t(`house.${rule}`), { name: "rule", value: rule, checked: sheet?.house_rules.includes(rule) })));
  const fit = (mode) => {
    racing.hidden = mode !== "worker-bee";
    for (const input of names.slice(0, 2)) input.required = mode !== "puzzle";
  };
  fit(sheet?.mode ?? MODES[0]);
  return form(save,
    !sheet && field(t("mode"), select(MODES.map((mode) => [mode, t(`mode.${mode}`)]), null, { name: "mode", onchange: (event) => fit(event.target.value) })),
    h("div", { class: "fields" }, names.map((input, side) => field(t("player", { n: side + 1 }), input))),
    h("p", { class: "faint" }, t("teamHint")),
    racing,
    h("button", { class: "main" }, t(sheet ? "save" : "start")));
}

/** Type points for `place` (a side, a round), or look at the entry that is there. */
function entryDialog(sheet, place, entry) {
  const path = `sheets/${sheet.id}/entries`;
  const save = async (data) => {
    const typed = Object.fromEntries([...data].filter(([, value]) => value !== "").map(([name, value]) => [name, name === "turn" ? value : Number(value)]));
    await ask("POST", path, { ...place, ...typed });
    done();
  };
  const sides = sheet.sides.map((_, side) => [side, sideName(sheet, side)]);
  const title = place.round ? `${sideName(sheet, place.side)}, ${t("round", { n: place.round })}` : t(entry ? "entry" : "typePoints");
  showDialog(title,
    (place.round || !entry) && form(save,
      sheet.mode === "big" && h("div", { class: "fields" },
        field(t("whoLaid"), select(sides, sheet.standings.due, { name: "side" })),
        field(t("turn"), select(["ordinary", "stolen", "bonus"].map((turn) => [turn, t(`turn.${turn}`)]), null, { name: "turn" }))),
      field(t("pointsLabel"), h("input", { name: "points", type: "number", min: -100000, max: 100000, required: true, autofocus: true, value: entry?.points })),
      sheet.mode === "puzzle" && field(t("tilesLabel"), h("input", { name: "tiles", type: "number", min: 1, max: 1000, value: 52 })),
      h("button", { class: "main" }, t("save"))),
    entry && h("div", { class: "row even" },
      entry.reading && h("a", { class: "button", href: `#reading/${entry.reading}`, onclick: closeDialog }, t("seePhoto")),
      button(t("strikeOut"), () => ask("DELETE", `${path}/${entry.number}`).then(done))));
}

function cell(sheet, place, entry, where) {
  const text = entry ? String(entry.points).replace("-", "−") + (entry.legal ? "" : " ✕") : "+";
  const name = `${where}: ${entry ? `${entry.points}${entry.legal ? "" : `, ${t("notLegal")}`}` : t("typePoints")}`;
  return h("td", {}, button(text, () => entryDialog(sheet, place, entry), { class: !entry && "quiet", "aria-label": name, "data-key": where }));
}

function table(head, rows, foot) {
  const row = ([title, ...cells]) => h("tr", {}, h("th", { scope: "row" }, title), cells);
  return h("div", { class: "scroll" },
    h("table", {},
      h("thead", {}, h("tr", {}, head.map((title) => h(title ? "th" : "td", { scope: title && "col" }, title)))),
      h("tbody", {}, rows.map(row)),
      foot && h("tfoot", {}, row(foot))));
}

function scores(sheet) {
  const { entries, standings } = sheet;
  const names = sheet.sides.map((_, side) => sideName(sheet, side));
  if (sheet.mode === "puzzle") {
    const best = standings.best.map(({ tiles, points, possible }) => [t("best", { n: tiles ?? "?" }), h("td", {}, h("b", {}, points)), h("td", {}, possible)]);
    const tries = entries.map((entry, index) => [t("attempt", { n: index + 1 }), cell(sheet, {}, entry, t("attempt", { n: index + 1 })), h("td", {})]);
    return table([null, t("pointsLabel"), t("possible")], [...best, ...tries]);
  }
  let rows;
  if (sheet.mode === "big") {
    rows = entries.map((entry, index) => {
      const title = entry.side === null ? t("soFar", { n: entry.tiles }) : `${index + 1}${entry.turn === "ordinary" ? "" : ` ${t(`turn.${entry.turn}`)}`}`;
      return [title, ...names.map((name, side) => (side === (entry.side ?? 0) ? cell(sheet, {}, entry, `${name}, ${title}`) : h("td", {})))];
    });
  } else {
    const rounds = Math.max(sheet.target ? (standings.round ?? 1) : 3, ...entries.map((entry) => entry.round));
    rows = Array.from({ length: rounds }, (_, index) => {
      const [round, title] = [index + 1, t("round", { n: index + 1 })];
      const entryOf = (side) => entries.find((entry) => entry.round === round && entry.side === side);
      return [title, ...names.map((name, side) => cell(sheet, { round, side }, entryOf(side), `${name}, ${title}`))];
    });
  }
  return table([null, ...names], rows, [t("total"), ...standings.totals.map((total) => h("td", {}, total))]);
}

function sheetCard(sheet) {
  const { winners, due, finished } = sheet.standings;
  const names = winners.map((side) => sideName(sheet, side)).join(", ");
  return h("section", { class: "card" },
    h("div", { class: "row ends" },
      h("h2", {}, sheet.name || t(`mode.${sheet.mode}`)),
      sheet.target && sheet.mode === "worker-bee" && h("p", { class: "faint" }, t("playingTo", { n: sheet.target })),
      due !== null && !finished && h("p", { class: "faint" }, t("due", { name: sideName(sheet, due) }))),
    finished && h("p", { class: "winner" }, t(winners.length > 1 ? "tie" : "winner", { name: names })),
    scores(sheet),
    !finished && h("div", { class: "row even" }, photoButtons(), sheet.mode !== "worker-bee" && button(t("typePoints"), () => entryDialog(sheet, {}))));
}

function use(sheet) {
  choose({ sheet });
  refresh();
}

export async function sheetView() {
  const [sheet, all] = await Promise.all([currentSheet(), ask("GET", "sheets?limit=100")]);
  const others = all.filter((each) => each.id !== sheet?.id).map((each) => {
    const title = [t(`mode.${each.mode}`), ...each.sides.map((_, side) => sideName(each, side))].join(" · ");
    return h("li", {}, button([h("span", {}, title), h("b", {}, new Date(each.created).toLocaleDateString(language))], () => use(each.id), { class: "line" }));
  });
  const remove = async () => {
    if (!confirm(t("reallyDelete"))) return;
    await ask("DELETE", `sheets/${sheet.id}`);
    use("none");
  };
  return h("div", { class: "stack narrow" },
    sheet ? sheetCard(sheet) : h("section", { class: "card" }, h("h2", {}, t("newSheet")), setupForm()),
    sheet && h("div", { class: "row even" },
      button(t("newSheet"), () => use("none")),
      button(t("options"), () => showDialog(t("options"), setupForm(sheet), button(t("deleteSheet"), () => remove().then(closeDialog)))),
      h("a", { class: "button", href: `/v1/sheets/${sheet.id}/csv`, download: "" }, t("exportCsv"))),
    h("a", { class: "button", href: "#bees" }, t("beeSheet")),
    others.length > 0 && h("details", { class: "card" }, h("summary", {}, t("otherSheets")), h("ul", {}, others)));
}
