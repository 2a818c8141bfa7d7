// Honeycombs on the page.
import { beside, SIDES } from "../../board/geometry";
import { t } from "../../shared/words";
import type { Game } from "../game";
import { CombTile, SYMBOLS } from "./art";
import match from "./match";
import photo from "./photo";

export default {
  photo,
  match,
  emblem: () => [
    <CombTile cell={[0, 0]} edges={SYMBOLS} power="double" />,
    [0, 1].map((to) => (
      <CombTile cell={beside([0, 0], to)} edges={SIDES.map((at) => SYMBOLS[(2 * to + 9 - at) % 6])} />
    )),
  ],
  // A stored move keeps a mismatch as its sentence alone, which has the symbols' codes in it.
  ruleText({ rule, message }) {
    const [a, b] = message.split(/\W/).flatMap((word) => (SYMBOLS.includes(word) ? t(`symbol.${word}`) : []));
    return rule === "mismatch" && b && t("mismatchOf", { a, b });
  },
} satisfies Game;
