// The choice of a game in a form, with what a printed one needs.
import { field, h, redraw, select, tick } from "../../dom.js";
import { editionFields, editionFrom } from "../../printed/edition.js";
import { gameName } from "../parts.js";
import { t } from "../words.js";

/** `own` is for the fields that come with the chosen game. @param {any[]} games */
export function gameFields(games) {
  const own = h("div", { class: "own" });
  const onchange = ({ target }) => {
    const { game, printed, has_deck } = games[target.value];
    own.replaceChildren();
    redraw(own, has_deck && tick(t("live.deck"), { name: "deck" }), printed && editionFields(game));
  };
  const choice = field(
    t("game"),
    select(
      games.map((each, at) => [String(at), gameName(each)]),
      "0",
      { name: "game", onchange },
    ),
  );
  /** @returns {any} */
  const rules = (data) => {
    const { game, mode, printed } = games[data.get("game")];
    return { game, ...(mode && { mode }), ...(printed && editionFrom(data)), deck: data.has("deck") };
  };
  return { choice, own, rules };
}
