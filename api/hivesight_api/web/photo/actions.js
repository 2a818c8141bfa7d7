// Sharing and deleting a photo, from its own screen or from the history.
/** @import { Reading } from "./view.js" */
import { confirmFirst, tick } from "../dom.js";
import { GAMES, titleOf } from "../games/index.js";
import { note } from "../page/parts.js";
import { sharePoster } from "../page/share.js";
import { ask, orNull } from "../server.js";
import { t, when } from "../words.js";
import { painted } from "./painted.js";
import { photoOf } from "./picture.js";

/** @param {Reading} reading */
export async function sharePhoto(reading) {
  const [game, photo] = [GAMES[reading.game], await photoOf(reading)];
  const lines = reading.boards.map((board, index) => ({
    text: (reading.boards.length > 1 ? `${t("comb", { n: index + 1 })}: ` : "") + game.headline(board),
    value: t(board.legal ? "legal" : "notLegal"),
  }));
  const notes = [when(reading.created), ...(reading.sure ? [] : [t("notSure")])];
  await sharePoster({ title: titleOf(reading), lines, notes, art: photo && painted(game, reading, photo) });
}

/** @param {Reading} reading @param {() => unknown} gone */
export async function deletePhoto(reading, gone) {
  const lesson = await orNull(ask("GET", `readings/${reading.id}/lesson`));
  const remove = async (data) => {
    await orNull(ask("DELETE", `readings/${reading.id}?forget=${data.has("forget")}`));
    gone();
  };
  const taught = reading.confirmed ? tick(t("forgetToo"), { name: "forget" }) : note(t("lessonGoes"));
  confirmFirst(t("reallyDeletePhoto"), t("delete"), remove, note(t("pointsStay")), lesson?.examples ? taught : null);
}
