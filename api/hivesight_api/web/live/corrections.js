// The referee's dialogs for one game: its moves, points added by hand, and its ending.
import { button, closeDialog, confirmFirst, field, form, h, linkButton, select, showDialog } from "../dom.js";
import { undoText } from "../match/names.js";
import { address, ask, pageAddress } from "../server.js";
import { moveText, outcome, playerName, reasons, scores } from "./parts.js";
import { joined, named, signed, t } from "./words.js";

const POWERS = ["none", "double", "steal", "extra", "wild"];
const TYPED = "Final score"; // the reason that the server gives to a result's points
const TURNS = ["ordinary", "stolen", "bonus"];

/** A match in the shape of a camera's game, so that the same parts can show both. */
const asGame = (match) => ({
  ...match,
  ...match.details,
  names: match.sides.map((side) => side.join(" & ")),
  moves: match.moves.map((move) => ({ ...move, ...move.details })),
});

const players = (game) => game.totals.map((_, player) => [String(player), playerName(game, player)]);
const number = (name, value) => h("input", { name, type: "number", step: 1, required: true, value, "data-key": name });

export const frameOf = (game, move) =>
  h("img", {
    class: "frame",
    src: address(`matches/${game.id}/moves/${move.id}/frame`),
    alt: t("live.frame"),
    onerror: ({ target }) => target.remove(),
  });

/**
 * Writes to the match as it was shown. Play goes on meanwhile, so a change elsewhere in the game does not stop the write:
 * only one to what `about` picks out of a game does, and the game is then shown as it is now.
 */
async function write(game, method, route, body, about) {
  try {
    return asGame(await ask(method, String(`matches/${game.id}${route}?version=${game.version}`), body));
  } catch (failure) {
    const now = failure.code === "stale" && asGame(failure.answer.error.match);
    if (now && about && JSON.stringify(about(now)) === JSON.stringify(about(game)))
      return write(now, method, route, body, about);
    if (now) drawGame(now);
    throw failure;
  }
}

function moveFields(game, move) {
  const controls = {
    uhp: () =>
      field(t("live.uhp"), h("input", { name: "uhp", value: move.uhp, required: true, autocapitalize: "none" })),
    player: () => field(t("live.whose"), select(players(game), String(move.player), { name: "player" })),
    points: () => field(t("live.column.points"), number("points", move.points)),
    power: () =>
      "power" in move &&
      field(
        t("live.power"),
        select(
          POWERS.map((power) => [power, t(`power.${power.replace("none", "null")}`)]),
          move.power ?? "none",
          { name: "power" },
        ),
      ),
    turn: () =>
      typeof move.turn !== "number" &&
      field(
        t("turn"),
        select([["", "—"], ...TURNS.map((turn) => [turn, t(`turn.${turn}`)])], move.turn ?? "", { name: "turn" }),
      ),
  };
  return Object.keys(controls)
    .filter((name) => game.editable.includes(name))
    .map((name) => controls[name]());
}

function drawMove(game, move, done) {
  const change = async (changes) =>
    done(
      await write(game, "PATCH", `/entries/${move.id}`, changes, ({ moves }) => moves.find(({ id }) => id === move.id)),
    );
  const save = (data) => {
    const changed = [...data].filter(
      ([name, value]) => value !== String(move[name] ?? (name === "power" ? "none" : "")),
    );
    const typed = changed.map(([name, value]) => [
      name,
      name === "player" || name === "points" ? Number(value) : value || null,
    ]);
    return change({ ...Object.fromEntries(typed), seen: true });
  };
  showDialog(
    moveText(game, move),
    frameOf(game, move),
    reasons(move).map((reason) => h("p", { class: "bad" }, reason)),
    form(
      save,
      h("div", { class: "fields" }, moveFields(game, move)),
      h(
        "div",
        { class: "row even" },
        h("button", { class: "main" }, t("live.save")),
        button(t(move.taken_back ? "live.restore" : "live.strike"), () => change({ struck: !move.taken_back })),
        move.edited && button(t("live.byTheRules"), () => change({ reset: true })),
      ),
    ),
  );
}

export async function editMove(id, moveId) {
  const game = asGame(await ask("GET", `matches/${id}`));
  drawMove(
    game,
    game.moves.find((move) => move.id === moveId),
    closeDialog,
  );
}

function addedPoints(game) {
  const about = ({ adjustments }) => adjustments;
  const line = ({ id, player, points, reason, struck }) =>
    h(
      "li",
      { class: "row ends" },
      h(
        struck ? "s" : "span",
        {},
        joined(
          [
            [named(playerName(game, player)), `: ${signed(points)}`],
            reason && named(reason === TYPED ? t("live.typedScore") : reason),
          ],
          " · ",
        ),
      ),
      button(
        t(struck ? "live.restore" : "live.strike"),
        async () => drawGame(await write(game, "PATCH", `/entries/${id}`, { struck: !struck }, about)),
        { class: "quiet" },
      ),
    );
  const add = async (data) => {
    const added = {
      player: Number(data.get("player")),
      points: Number(data.get("points")),
      reason: data.get("reason"),
    };
    const now = await write(game, "POST", "/adjustments", added, about);
    adding.reset();
    drawGame(now);
  };
  const adding = form(
    add,
    h(
      "div",
      { class: "fields" },
      field(t("live.whose"), select(players(game), "0", { name: "player" })),
      field(t("live.column.points"), number("points")),
      field(
        t("live.reason"),
        h("input", { name: "reason", required: true, maxlength: 200, dir: "auto", "data-key": "reason" }),
      ),
      h("button", {}, t("live.addPoints")),
    ),
  );
  return [
    game.adjustments.length > 0 && [
      h("h3", {}, t("live.addedPoints")),
      h("ul", { class: "added" }, game.adjustments.map(line)),
    ],
    adding,
  ];
}

function ending(game) {
  const everyone = game.totals.map((_, player) => player);
  const results = [
    ["[]", t("live.asItStands")],
    ...players(game).map(([player, name]) => [`[${player}]`, t("live.wins", { name })]),
    [JSON.stringify(everyone), t("live.draw")],
  ];
  const end = async (data) => {
    const winners = JSON.parse(data.get("winners"));
    drawGame(
      await write(game, "POST", "/end", { winners }, (each) => [
        each.ending,
        each.finished,
        winners.length || each.totals,
      ]),
    );
  };
  return form(
    end,
    h(
      "div",
      { class: "fields" },
      field(t("live.result"), select(results, "[]", { name: "winners" })),
      h("button", {}, t("live.end")),
    ),
  );
}

/** A camera takes the first player whom it sees for the first named. */
function starter(game) {
  const onchange = async ({ target }) =>
    drawGame(await write(game, "PATCH", "", { first: Number(target.value) }, ({ setup }) => setup));
  const filmed =
    game.names.length > 0 && game.editable.includes("turn") && game.moves.some(({ by }) => by === "camera");
  return filmed && field(t("live.whoStarted"), select(players(game), String(game.setup.first), { onchange }));
}

function drawGame(game) {
  const line = (move) =>
    h(
      "li",
      {},
      button(
        h("span", {}, move.number ? `${move.number}. ` : "– ", moveText(game, move)),
        () => drawMove(game, move, drawGame),
        {
          class: move.violations.length ? "line bad" : "line",
          disabled: move.id < 0,
        },
      ),
    );
  const step = (name, possible) =>
    button(t(`live.${name}`), async () => drawGame(await write(game, "POST", `/${name}`)), {
      disabled: !possible,
      "data-key": name,
    });
  const deleteFrames = () =>
    confirmFirst(t("live.reallyDeleteFrames"), t("delete"), () => ask("DELETE", `matches/${game.id}/frames`));
  showDialog(
    game.table ? named(game.table) : t("live.moves"),
    scores(game),
    game.finished && h("p", { class: "winner" }, outcome(game)),
    h("ul", { class: "moves" }, game.moves.map(line).reverse()),
    h(
      "div",
      { class: "row even" },
      step("undo", game.can_undo),
      step("redo", game.can_redo),
      linkButton(t("desk.replay"), pageAddress(`replay?match=${game.id}`), { target: "_blank" }),
      linkButton(t("live.scoreSheet"), pageAddress(`?match=${game.id}`), { target: "_blank" }),
    ),
    game.undo && h("p", { class: "faint" }, undoText(game)),
    game.uhp &&
      field(
        t("live.uhpGame"),
        h("input", { readonly: true, value: game.uhp, onfocus: ({ target }) => target.select() }),
      ),
    starter(game),
    !("swapped" in game) && addedPoints(game),
    ending(game),
    game.moves.some(({ by }) => by === "camera") && button(t("live.deleteFrames"), deleteFrames, { class: "quiet" }),
  );
}

export const showGame = async (id) => drawGame(asGame(await ask("GET", `matches/${id}`)));
