// A match's replay: each move beside the frame or photo that it was read from.
import { Lightbulb } from "lucide-preact";
import { useState } from "preact/hooks";
import { hexagon } from "../board/geometry";
import { MoveMark } from "../board/marks";
import { partOf, titleOf } from "../games";
import type { Playing } from "../games/game";
import { Button, Card } from "../shared/controls";
import { Head } from "../shared/frame";
import { rewrite, route } from "../shared/navigation";
import { ask } from "../shared/server";
import type { Match, Schemas } from "../shared/types";
import { joined, t } from "../shared/words";
import { Evidence } from "./Moves";
import { type Step, Stepper } from "./Stepper";
import { nameOf } from "./words";

export function Replay({ session: { match } }: Playing) {
  const [{ id }, { Record }] = [match, partOf(match)];
  const [hint, setHint] = useState<Schemas["Hint"] & { count: number }>();
  const parts = ({ position, move, count }: Step) => {
    const [best, here] = [hint?.count === count ? hint : null, `#replay/${id}?move=${move?.id ?? "start"}`];
    if (location.hash.startsWith(`#replay/${id}`) && location.hash !== here) rewrite(here);
    const advise = async () => setHint({ ...(await ask("GET", `matches/${id}/best-move?after=${count}`)), count });
    const hints = (match.finished || !match.tournament) && position.details.status === "in-progress";
    const { start, end } = best?.move ?? {};
    return {
      marks: end && <MoveMark from={start && hexagon(start)} to={hexagon(end)} colour="#009e73" />,
      beside: move && <Evidence played={match} move={move} />,
      below: Record && (
        <Card>
          {hints && <Button icon={Lightbulb} onTap={advise} children={t("hint.ask")} />}
          {best && <b role="status">{t("hint.best", { engine: best.engine, move: best.uhp })}</b>}
          <Record match={match} />
        </Card>
      ),
    };
  };
  const before = (move: number) => ask("GET", `matches/${id}?before=${move}`) as Promise<Match>;
  const title = joined([match.name || titleOf(match), match.sides.map((_, at) => nameOf(match, at)).join(" – ")]);
  return [
    <Head title={title} back={`#match/${id}`} backLabel={t("replay.correct")} />,
    <Stepper played={match} before={before} opening={route.peek().query.get("move")} parts={parts} />,
  ];
}
