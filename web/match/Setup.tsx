// Starting a match, which asks only for names, and changing what was agreed.
import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { modesOf, partOf, titleOf } from "../games";
import type { MatchPart } from "../games/game";
import { Button, Choices, Field, Fold, Form, Note } from "../shared/controls";
import { refusal } from "../shared/failure";
import { memory, remember } from "../shared/memory";
import { go, openSheet } from "../shared/navigation";
import { ask } from "../shared/server";
import { Sheet } from "../shared/sheets";
import type { Loose, Match, Reading } from "../shared/types";
import { joined, range, t } from "../shared/words";
import { askFor, type Session } from "./session";
import { termsText } from "./words";

function setupIn(data: FormData, part: MatchPart) {
  const teams = data.getAll("side").map((names) => `${names}`.split("&").flatMap((name) => name.trim() || []));
  const sides = teams.filter((side) => side.length);
  if (sides.length < part.seats[0]) throw refusal("too-few-names", { n: part.seats[0] });
  if (sides.some((side) => side.length > 2)) throw refusal("team-too-large");
  return { sides, ...part.setupFrom?.(data) };
}

function Names({ part, sides, most = part.seats[1] }: { part: MatchPart; sides: string[][]; most?: number }) {
  const [count, setCount] = useState(Math.max(sides.length, 2));
  const names = range(Math.min(count, most)).map((at) => {
    const label = part.seatLabel?.(at) ?? t("player", { n: at + 1 });
    return <Field label={label} name="side" start={sides[at]?.join(" & ")} maxLength={60} autocapitalize="words" />;
  });
  const add = count < most && <Button icon={Plus} onTap={() => setCount(count + 1)} children={t("addPlayer")} />;
  return [<div class="fields" children={[names, add]} />, <Note>{t("teamHint")}</Note>];
}

/** It may start with a photo, or be `like` a match that is played again. */
type Start = { game: string; reading?: Reading; like?: Match };

function NewMatch({ game, reading, like }: Start) {
  const values = modesOf(game);
  const [mode, pick] = useState<Loose>(values[0] && (reading?.mode ?? like?.mode ?? values[0]));
  const [part, face] = [partOf({ game, mode }), (each: string) => t(`mode.${each}`)];
  const rules = part.setupFields?.(
    like?.setup ?? { dealt: reading?.dealt, house_rules: reading?.house_rules as Loose },
  );
  const start = async (data: FormData) => {
    const setup = setupIn(data, part);
    const { id } = await ask("POST", "matches", { game, mode, ...setup, follows: like?.id });
    remember({ sides: setup.sides });
    await go(reading ? `#match/${id}/${reading.id}?new` : `#match/${id}`);
  };
  return (
    <Sheet title={titleOf({ game })}>
      <Form submit={start} label={t("start")}>
        {mode && <Choices legend={t("mode")} kind="segments tabs" chosen={mode} {...{ values, face, pick }} />}
        <Names part={part} sides={like?.sides ?? memory.peek().sides} />
        {rules && <Fold title={t("options")}>{rules}</Fold>}
      </Form>
    </Sheet>
  );
}

export const keepScore = (start: Start) => openSheet(<NewMatch {...start} />);

export function changeSetup(session: Session) {
  const [{ match }, part] = [session, partOf(session.match)];
  const most = match.moves.some((move) => !move.taken_back) && !part.together ? match.totals.length : undefined;
  askFor(session, t("namesAndRules"), {
    about: (now) => joined([...now.sides.map((side) => side.join(" & ")), termsText(now)]),
    submit: (data) => session.write("PATCH", "", setupIn(data, part)),
    fields: [<Names part={part} sides={match.sides} most={most} />, part.setupFields?.(match.setup)],
  });
}
