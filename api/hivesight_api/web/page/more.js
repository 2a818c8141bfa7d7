// What an evening seldom needs.
import { h, linkButton } from "../dom.js";
import { GAMES, gameName } from "../games/index.js";
import { importPanel } from "../records/import.js";
import { t } from "../words.js";
import { buttonRow, card, note } from "./parts.js";
import { may } from "./rights.js";
import { go } from "./state.js";

export function moreView() {
  const extras = Object.entries(GAMES).map(([name, game]) => game.extras && card(gameName(name), game.extras()));
  return h(
    "div",
    { class: "stack narrow" },
    card(
      t("nav.more"),
      buttonRow(may.host && linkButton(t("invite"), "#invite"), linkButton(t("sets"), "#sets")),
      note(t("homeScreenHint")),
    ),
    importPanel({ onMatch: (id) => go(`#match/${id}`) }),
    extras,
  );
}
