// Two photos of one game, with what changed between them drawn on the earlier.
import { useState } from "preact/hooks";
import { Board } from "../board/Board";
import { GAMES, ruleText } from "../games";
import { Button, Note, Warning } from "../shared/controls";
import { Load, Picture, useAnswer } from "../shared/loading";
import { ask } from "../shared/server";
import { Sheet } from "../shared/sheets";
import type { Nodes, Reading } from "../shared/types";
import { joined, t, when } from "../shared/words";

const AT_ONCE = 24;

function Change({ pair }: { pair: Reading[] }) {
  const [earlier, later] = [...pair].sort((one, other) => one.cursor - other.cursor);
  const picture = (photo: Reading, marks?: Nodes) => [
    <Note>{when(photo.created)}</Note>,
    <Board label={t("photoLabel")} photo={photo} hexes={photo.boards[0].tiles} margin={2.2} children={marks} />,
  ];
  return (
    <Load from={() => ask("GET", `readings/${later.id}/move?before=${earlier.id}`)}>
      {(found) => {
        const { text, marks } = GAMES[later.game].photo.change?.(found, earlier.boards[0]) ?? {};
        const verdict = found.legal !== null && t(found.legal ? "legal" : "notLegal");
        const faults = [...new Set(found.violations.map((each) => ruleText(later.game, each)))];
        const line = <b role="status">{joined([text, verdict, verdict && !found.sure && t("notSure")])}</b>;
        return [line, faults.map((each) => <Warning>{each}</Warning>), picture(earlier, marks), picture(later)];
      }}
    </Load>
  );
}

/** A part of the game's other photos, and a button for those before. */
function Others({ reading, before, pick }: { reading: Reading; before?: number; pick: (other: Reading) => void }) {
  const [more, setMore] = useState(false);
  const older = before ? `&before=${before}` : "";
  const { value } = useAnswer(() => ask("GET", `readings?game=${reading.game}&limit=${AT_ONCE}${older}`));
  const others = (value as unknown as Reading[] | undefined)?.filter(({ id }) => id !== reading.id);
  const thumb = (other: Reading) => [
    <Picture path={`readings/${other.id}/photo?side=200`} alt="" />,
    when(other.created),
  ];
  return [
    others?.map((other) => <Button onTap={() => pick(other)} children={thumb(other)} />),
    !before && others?.length === 0 && <Note>{t("noEarlier")}</Note>,
    more && <Others reading={reading} before={value?.at(-1)?.cursor} pick={pick} />,
    !more && value?.length === AT_ONCE && <Button onTap={() => setMore(true)} children={t("showMore")} />,
  ];
}

export function Compare({ reading }: { reading: Reading }) {
  const [other, setOther] = useState<Reading | null>(null);
  return (
    <Sheet title={t("compare")}>
      {other && [<Change pair={[reading, other]} />, <Button onTap={() => setOther(null)} children={t("choose")} />]}
      {!other && <div class="choices thumbs" children={<Others reading={reading} pick={setOther} />} />}
    </Sheet>
  );
}
