// Hive on the page.
import { t } from "../../shared/words";
import type { Game } from "../game";
import { Piece } from "./art";
import match from "./match";
import photo from "./photo";
import { ImportRecord } from "./records";

// As the server's sentences name them. A stored move keeps no more of a broken rule than its code and its sentence.
const NAMES = "queen spider beetle grasshopper ant mosquito ladybug pillbug".split(" ");

export default {
  photo,
  match,
  Extras: ImportRecord,
  emblem: () => [
    <Piece cell={[0, 0]} piece="wQ" />,
    <Piece cell={[1, 0]} piece="bA" />,
    <Piece cell={[0, 1]} piece="bG" />,
  ],
  ruleText({ rule, message }) {
    const [insect] = message.split(/\W/).flatMap((word) => "QSBGAMLP"[NAMES.indexOf(word)] ?? []);
    if (insect && rule === "wrong-move") return t(`how.${insect}`);
    return insect && rule === "too-many" && t("tooManyOf", { insect: t(`insect.${insect}`) });
  },
} satisfies Game;
