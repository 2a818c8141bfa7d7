// One game's record at the desk. It is the phones' list and editor, and follows the game as it goes on.
import { FileSpreadsheet } from "lucide-preact";
import { Position } from "../board/Position";
import { matchItems } from "../match/actions";
import { Moves } from "../match/Moves";
import { Questions } from "../match/Questions";
import { Scores } from "../match/Scores";
import { type Session, WithSession } from "../match/session";
import { resultText } from "../match/words";
import { pageAddress } from "../shared/addresses";
import { Items } from "../shared/controls";
import { show } from "../shared/sheets";
import { t } from "../shared/words";

const Record = ({ session, session: { match } }: { session: Session }) => [
  <Scores played={match} />,
  match.finished && <p class="winner">{resultText(match)}</p>,
  <Questions session={session} />,
  <Position played={match} still />,
  <Moves session={session} />,
  <Items
    items={[[FileSpreadsheet, t("live.scoreSheet"), pageAddress(`?match=${match.id}`)], ...matchItems(session)]}
  />,
];

export const showGame = (id: string) =>
  show(t("live.moves"), <WithSession id={id} children={(session) => <Record session={session} />} />);
