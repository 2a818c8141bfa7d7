// One reading: the photo, the verdict, and what can be done with them.
import { photoButtons } from "./capture.js";
import { announce, button, field, h, redraw, select, tick } from "./dom.js";
import { editTile } from "./editor.js";
import { GAMES } from "./games.js";
import { allTiles } from "./geometry.js";
import { photoOf, picture } from "./picture.js";
import { ask } from "./server.js";
import { HOUSE_RULES, MODES, choose, currentSheet, go, orNull, sideName } from "./state.js";
import { boardCard, doubtsCard } from "./verdict.js";
import { signed, t } from "./words.js";

function optionsCard(view) {
  const { reading } = view;
  const set = (options) => view.edit({ op: "options", ...options });
  const count = (name) => {
    const onchange = ({ target }) => target.reportValidity() && set({ [name]: target.valueAsNumber || null });
    return field(t(name), h("input", { type: "number", min: 1, max: 1000, value: reading[name], "data-key": name, onchange }));
  };
  const toggle = (rule) => set({ house_rules: HOUSE_RULES.filter((each) => reading.house_rules.includes(each) !== (each === rule)) });
  return h("details", { class: "card", "data-key": "options" },
    h("summary", {}, t("options")),
    h("div", { class: "stack" },
      reading.mode && [
        field(t("mode"), select(MODES.map((mode) => [mode, t(`mode.${mode}`)]), reading.mode, { "data-key": "mode", onchange: (event) => set({ mode: event.target.value }) })),
        h("div", { class: "fields" }, count("players"), count("dealt")),
        HOUSE_RULES.map((rule) => tick(t(`house.${rule}`), { checked: reading.house_rules.includes(rule), "data-key": rule, onchange: () => toggle(rule) })),
      ],
      h("div", { class: "row even" },
        reading.has_photo && h("a", { class: "button", href: `/v1/readings/${reading.id}/picture`, download: "reading.jpg" }, t("savePicture")),
        button(t("deletePhoto"), async () => {
          if (!confirm(t("reallyDelete"))) return;
          await ask("DELETE", `readings/${reading.id}`);
          choose({ reading: null });
          go("#photo");
        }))));
}

/** Buttons that put a board on the score sheet. */
function giveTo(view, board) {
  const { sheet, reading } = view;
  if (!sheet || sheet.mode !== reading.mode) return null;
  const given = sheet.entries.filter((entry) => entry.reading === reading.id && entry.board === board);
  const toSheet = (text) => h("a", { class: "button", href: "#sheet" }, `✓ ${text}`);
  if (given.length) return given.map(({ side, points }) => toSheet(side === null ? t("onSheet") : `${sideName(sheet, side)} ${signed(points)}`));
  if (sheet.standings.finished) return null;
  const enter = async (side, cell) => {
    view.sheet = await ask("POST", `sheets/${sheet.id}/entries`, { reading: reading.id, board, side, cell });
    announce(t("onSheet"));
  };
  const give = (side) => async () => {
    try {
      await enter(side);
    } catch (error) {
      if (error.code !== "which-tile") throw error;
      view.asking = { text: t("tapLaid"), pick: (tile) => enter(side, tile.cell) };
    }
    view.draw();
  };
  if (sheet.mode === "puzzle") return button(t("addToSheet"), give(null), { class: "main" });
  const { round, due } = sheet.standings;
  const sides = sheet.sides.map((_, side) => {
    const next = round ? !sheet.entries.some((entry) => entry.round === round && entry.side === side) : side === due;
    return button(sideName(sheet, side), give(side), { class: next && "main" });
  });
  return h("fieldset", {}, h("legend", {}, round ? t("whoseComb", { n: round }) : t("whoLaid")), h("div", { class: "row even" }, sides));
}

function layout(view) {
  const { game, reading, asking } = view;
  const prompt = (question) => () => {
    view.asking = question;
    view.draw();
    if (question) view.root.querySelector(".spot")?.focus();
  };
  const onTile = async (index) => {
    if (!asking) return (game.tap ?? editTile)(view, index);
    await asking.pick(allTiles(reading)[index]);
    prompt(null)();
  };
  const onAdd = asking?.adding ? (at) => view.edit({ op: "add", at }) : null;
  return [
    h("div", { class: "stack" },
      picture(game, reading, { lit: view.lit, targets: view.mover?.targets, onTile, onAdd }),
      view.mover && h("div", { class: "row ends" }, h("b", {}, view.mover.text), button(t("correctPiece"), () => editTile(view, view.mover.index))),
      asking && h("div", { class: "row ends", role: "status" }, h("b", {}, asking.text), button(t("cancel"), prompt(null)))),
    h("div", { class: "stack" },
      doubtsCard(view),
      reading.boards.map((board, index) => boardCard(view, board, index, giveTo(view, index))),
      h("section", { class: "card" },
        h("p", { class: "faint" }, t(reading.confirmed && !game.printed ? "learned" : game.hint)),
        h("div", { class: "row even" },
          !game.printed && button(t("addTile"), prompt({ text: t("tapMissed"), adding: true }), { disabled: !reading.has_photo, "data-key": "add" }),
          game.actions?.(view),
          button(t("undo"), () => view.send("POST", "/undo"), { disabled: !reading.version, "data-key": "undo" }),
          !reading.confirmed && button(`✓ ${t("confirm")}`, () => view.send("POST", "/confirm"), { "data-key": "confirm" }))),
      h("div", { class: "row even" }, photoButtons()),
      optionsCard(view)),
  ];
}

export async function resultView(id) {
  const [reading, sheet] = await Promise.all([orNull(ask("GET", `readings/${encodeURIComponent(id)}`)), currentSheet()]);
  choose({ reading: reading?.id ?? null });
  if (!reading) return h("p", { class: "card narrow" }, t("error.not-found"));
  const view = {
    root: h("div", { class: "stack result", tabindex: -1 }),
    game: GAMES[reading.game],
    sheet,
    photo: await photoOf(reading),
    draw: () => redraw(view.root, ...layout(view)),
    show(newer) {
      Object.assign(view, { reading: newer, lit: null, litKey: null, asking: null, mover: null }).draw();
      announce(`${newer.boards.map(view.game.headline).join(", ")}. ${newer.sure ? t("sure") : t("toCheck", { n: newer.doubts.length })}`);
    },
    async send(method, path, body) {
      const newer = await ask(method, `readings/${reading.id}${path}`, body).catch(async (error) => {
        if (error.code === "conflict") view.show(await ask("GET", `readings/${reading.id}`));
        throw error;
      });
      view.sheet = await currentSheet();
      view.show(newer);
    },
    edit: (edit) => view.send("PATCH", "", { edits: [edit], version: view.reading.version }),
    light(key, tiles) {
      Object.assign(view, view.litKey === key ? { lit: null, litKey: null } : { lit: tiles, litKey: key }).draw();
      view.root.querySelector(".table").scrollIntoView({ block: "nearest" });
    },
  };
  view.show(reading);
  return view.root;
}
