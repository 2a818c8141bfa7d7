// Finding the match that the others are on. A phone moves to it when it opens the page, and otherwise only on a tap.
import { Glyph } from "../board/Board";
import { GAMES, titleOf } from "../games";
import { Card } from "../shared/controls";
import { useAnswer } from "../shared/loading";
import { may, memory } from "../shared/memory";
import { ask, orNull } from "../shared/server";
import type { Summary } from "../shared/types";
import { when } from "../shared/words";
import { standingText } from "./words";

const EVENING_MS = 8 * 3600_000; // a match that began longer ago was abandoned, unless this phone is on it
const LOOK_AGAIN_MS = 4000;

const isTonights = (match: Summary) => Date.now() - Date.parse(match.created) < EVENING_MS;
const underWay = async () => (await ask("GET", "matches?live=false&under_way=true&limit=4")).filter(isTonights);

/** The id of the match to open the page on, if any. */
export async function matchToResume() {
  const { match, left } = memory.peek();
  const own = match ? await orNull(ask("GET", `matches/${match}`)) : null;
  if (own && isTonights(own)) return own.id;
  const [newest] = await underWay();
  if (newest) return newest.id === left ? null : newest.id;
  return own && !own.finished ? own.id : null;
}

export const Emblem = ({ game }: { game: string }) => (
  <Glyph kind="emblem" at={[50, 45]} reach={108} children={GAMES[game].emblem()} />
);

export function MatchLink({ match, ending = "" }: { match: Summary; ending?: string }) {
  const text = [<b>{match.name || titleOf(match)}</b>, standingText(match), <small>{when(match.created)}</small>];
  return (
    <a class="entry" href={`#match/${match.id}${ending}`}>
      <Emblem game={match.game} />
      <span class="what">{text}</span>
    </a>
  );
}

type Props = { title: string; only?: (match: Summary) => boolean; ending?: string };

/** The matches under way, kept up to date. `ending` goes after each link. */
export function MatchesToJoin({ title, only = () => true, ending }: Props) {
  const matches = useAnswer(() => (may.browse ? underWay() : null), null, LOOK_AGAIN_MS).value?.filter(only) ?? [];
  const links = matches.map((match) => <MatchLink key={match.id} match={match} ending={ending} />);
  return links.length > 0 && <Card title={title}>{links}</Card>;
}
