// The first screen: take a photo, keep score, or join the match that the others are on.
import { button, h, linkButton } from "../dom.js";
import { matchesToJoin } from "../match/current.js";
import { keepScore } from "../match/setup.js";
import { pageAddress } from "../server.js";
import { t } from "../words.js";
import { card, note } from "./parts.js";
import { guestLimits, may } from "./rights.js";
import { choices, choose } from "./state.js";
import { photoButtons } from "./upload.js";

/** Coming here is leaving the match: a photo taken here belongs to none. @param {import("../main.js").Visit} visit */
export function homeView({ signal }) {
  choose({ left: choices.match ?? choices.left, match: null });
  return h(
    "div",
    { class: "stack narrow" },
    h(
      "section",
      { class: "card welcome" },
      h("img", { src: pageAddress("web/icon.svg"), alt: "", width: 72, height: 72 }),
      h("h2", {}, t("welcome")),
      note(t("advice")),
      photoButtons({ size: "large" }),
      h("p", { class: "faint with-mouse" }, t("dropOrPaste")),
    ),
    may.browse && matchesToJoin(signal),
    may.browse &&
      card(
        null,
        button(t("keepScore"), () => keepScore()),
        note(t("keepScoreHint")),
      ),
    may.browse && linkButton(t(may.host ? "videoOrRecord" : "openRecord"), "#more"),
    guestLimits && note(t("guestNote", { n: guestLimits.days })),
  );
}
