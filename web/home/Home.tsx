// The first screen: take a photo, keep the score of one of the games, or join the match that the others are on.
import { useEffect } from "preact/hooks";
import { GAMES } from "../games";
import { Emblem, MatchesToJoin } from "../match/joining";
import { keepScore } from "../match/Setup";
import { PhotoButtons } from "../photo/Uploads";
import { Button, Note } from "../shared/controls";
import { Head } from "../shared/frame";
import { may, memory, remember } from "../shared/memory";
import { t } from "../shared/words";

/** Coming here is leaving the match: a photo taken here belongs to none. */
export function Home() {
  useEffect(() => remember({ left: memory.peek().match ?? memory.peek().left, match: null }), []);
  const games = Object.keys(GAMES).map((game) => (
    <Button
      kind={`game ${game}`}
      onTap={() => keepScore({ game })}
      children={[<Emblem game={game} />, t(`game.${game}`)]}
    />
  ));
  return (
    <div class="stack narrow">
      <Head title="hivesight" />
      <section class="stack welcome">
        <h2>{t("welcome")}</h2>
        <p children={[t("advice"), <span class="with-mouse"> {t("dropOrPaste")}</span>]} />
        <div class="dock loose" children={<PhotoButtons />} />
      </section>
      <MatchesToJoin title={t("underWay")} />
      {may.browse && [<h2>{t("keepScore")}</h2>, <div class="games">{games}</div>, <Note>{t("keepScoreHint")}</Note>]}
      {may.guestDays > 0 && <Note>{t("guestNote", { n: may.guestDays })}</Note>}
    </div>
  );
}
