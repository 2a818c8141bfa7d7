// A match, the same on every phone.
import { Keyboard, LogOut, RotateCcw, Share2, Trash2, UserPlus } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Position } from "../board/Position";
import { partOf, titleOf } from "../games";
import type { Playing } from "../games/game";
import { PhotoButtons } from "../photo/Uploads";
import { Button, type Item, Note, Warning } from "../shared/controls";
import { Winner } from "../shared/frame";
import { may } from "../shared/memory";
import { go, news } from "../shared/navigation";
import { Menu } from "../shared/sheets";
import { joined, t } from "../shared/words";
import { deleteMatch, matchItems, shareMatch } from "./actions";
import { MatchesToJoin } from "./joining";
import { Moves, typeMove } from "./Moves";
import { Questions } from "./Questions";
import { Scores } from "./Scores";
import { keepScore } from "./Setup";
import { latestText, resultText, statusText, termsText } from "./words";

export const Connection = ({ session }: Playing) => !session.connected.value && <Warning>{t("reconnecting")}</Warning>;

export function MatchScreen({ session }: Playing) {
  const { match } = session;
  const [{ id, game, finished, created }, { Play, advice, moveFields, wish, tapped }] = [match, partOf(match)];
  useEffect(() => void Object.assign(news, { value: latestText(match) }), [match.version]);
  useEffect(() => void (finished && scrollTo(0, 0)), [finished]);
  const items: Item[] = [
    may.host && [UserPlus, t("invite"), "#invite"],
    ...matchItems(session),
    may.browse && [LogOut, t("leaveMatch"), "#home"],
    may.browse && !match.tournament && [Trash2, t("deleteMatch"), () => deleteMatch(match, () => go("#home"))],
  ];
  const newer = <MatchesToJoin title={t("newerMatch")} only={(other) => other.id !== id && other.created >= created} />;
  const again = () => keepScore({ game, like: match });
  const after = [
    may.browse && <Button kind="main" icon={RotateCcw} onTap={again} children={t("playAgain")} />,
    <Button icon={Share2} label={t("sharePicture")} onTap={() => shareMatch(match)} />,
  ];
  const type = moveFields && !wish && <Button icon={Keyboard} label={t("typeMove")} onTap={() => typeMove(session)} />;
  const during = [<PhotoButtons match={match} plain={tapped} />, type];
  return (
    <div class="split match">
      <div class="scorebar">
        <div class="bar">
          <div class="what">
            <h1>{match.name || titleOf(match)}</h1>
            <p class="status">{statusText(match)}</p>
          </div>
          <Menu title={t("moreForMatch")} items={items} />
        </div>
        <Scores played={match} />
        <Connection session={session} />
      </div>
      <div class="stack">
        {finished && [<Winner text={resultText(match)} />, newer]}
        <Questions session={session} />
        {Play ? <Play session={session} /> : <Position played={match} />}
      </div>
      <div class="stack">
        <Moves session={session} />
        {!finished && newer}
        {!finished && may.write && <Note>{joined([advice && t(advice(match)), termsText(match)], " ")}</Note>}
      </div>
      {may.write && <div class={tapped && !finished ? "dock loose" : "dock"}>{finished ? after : during}</div>}
    </div>
  );
}
