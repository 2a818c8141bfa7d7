// What an evening seldom needs.
import { h, linkButton } from "../dom.js";
import { GAMES, gameName } from "../games/index.js";
import { importPanel } from "../records/import.js";
import { videoPanel } from "../records/video.js";
import { t } from "../words.js";
import { buttonRow, card, note } from "./parts.js";
import { may } from "./rights.js";
import { setInUse } from "./sets.js";
import { choices, go } from "./state.js";

const settings = async () => ({
  set: (await setInUse())?.name,
  edition: choices.edition && JSON.stringify(choices.edition.keys),
});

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
    may.host && videoPanel({ game: choices.game, settings }),
    importPanel({ onMatch: (id) => go(`#match/${id}`) }),
    extras,
  );
}
