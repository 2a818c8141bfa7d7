// The phones' page: the screen that the address names, and the bar that leads to the others.
import { Camera, History, type LucideIcon, Menu, Swords } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import "../games";
import { matchToResume } from "../match/joining";
import { MatchScreen } from "../match/MatchScreen";
import { Replay } from "../match/Replay";
import { type Session, WithSession } from "../match/session";
import { Invite, More } from "../more/More";
import { OneSet, Sets } from "../more/Sets";
import { Videos } from "../more/Videos";
import { PhotoScreen } from "../photo/PhotoScreen";
import { resume } from "../photo/queue";
import { purpose, takeDrops, Uploads } from "../photo/Uploads";
import { asked, networked } from "../shared/addresses";
import { Load } from "../shared/loading";
import { learnRights, may, memory, remember } from "../shared/memory";
import { go, route, startAt } from "../shared/navigation";
import { ask } from "../shared/server";
import type { Nodes, Reading } from "../shared/types";
import { t } from "../shared/words";
import { start } from "../site/engine";
import { Readiness } from "../site/Readiness";
import { Home } from "./Home";
import { Past } from "./Past";

const photo = (id: string, session?: Session) => (
  <Load
    from={() => ask("GET", `readings/${id}`)}
    children={(first) => <PhotoScreen first={first as Reading} session={session} />}
  />
);

/** This phone is on the match, and every photo that it takes here belongs to it. */
function OnMatch({ session, reading }: { session: Session; reading?: string }) {
  const { match } = session;
  useLayoutEffect(() => {
    if (memory.peek().match !== match.id) remember({ match: match.id });
    purpose.match = match;
    return () => void (purpose.match === match && Object.assign(purpose, { match: undefined }));
  }, [match]);
  return reading ? photo(reading, session) : <MatchScreen session={session} />;
}

const match = (id: string, reading?: string) => (
  <WithSession id={id} children={(session) => <OnMatch {...{ session, reading }} />} />
);

const SCREENS: Record<string, (...path: string[]) => Nodes> = {
  home: () => (may.browse || !memory.peek().match ? <Home /> : match(`${memory.peek().match}`)),
  match,
  bees: match, // links that were saved before every game's score was a match
  reading: (id) => photo(id),
  replay: (id) => <WithSession id={id} children={(session) => <Replay session={session} />} />,
  history: () => <Past />,
  more: () => <More />,
  sets: (name) => (name ? <OneSet name={decodeURIComponent(name)} /> : <Sets />),
  ...(networked && { videos: () => <Videos />, invite: () => <Invite /> }),
};

function Tabs({ screen }: { screen: string }) {
  const tab = (Icon: LucideIcon, name: string, path: string, ...also: string[]) => (
    <a
      href={`#${path}`}
      aria-current={[name, ...also].includes(screen) ? "page" : undefined}
      children={[<Icon />, t(`nav.${name}`)]}
    />
  );
  const { match } = memory.value;
  return (
    <nav>
      {tab(Camera, "home", "home", "reading")}
      {match && tab(Swords, "match", `match/${match}`, "replay")}
      {tab(History, "history", "history")}
      {tab(Menu, "more", "more", "sets", "videos", "invite")}
    </nav>
  );
}

function App() {
  const { hash, path } = route.value;
  const screen = Object.hasOwn(SCREENS, path[0]) ? path[0] : "home";
  return [
    may.browse && <Tabs screen={screen} />,
    <main
      tabindex={-1}
      children={[
        !networked && <Readiness />,
        <Uploads />,
        <div key={hash} class="screen" children={SCREENS[screen](...path.slice(1))} />,
      ]}
    />,
  ];
}

/** Where a link without a screen leads: to what it names, or to the match that is being played. */
async function landing() {
  const named = asked("match") && encodeURIComponent(`${asked("match")}`);
  if (location.pathname.endsWith("/replay")) return named ? `#replay/${named}?move=${asked("move") ?? ""}` : "#history";
  if (asked("invite") !== null) return "#invite";
  const own = memory.peek().match;
  const resumed = may.browse && !named && (networked || own) ? matchToResume().catch(() => own) : null;
  // The first screen does not wait for an API that is still starting.
  if (!networked)
    resumed?.then((id) => void (!id && location.hash === `#match/${own}` && go("#home", { replace: true })));
  const id = named ?? (resumed && networked ? await resumed : own);
  return id ? `#match/${id}` : "#home";
}

export async function openApp() {
  if (!networked) start().catch(() => {}); // `Readiness` says why
  await learnRights();
  if (["", "#home", "#photo", "#sheet", "#bees"].includes(location.hash)) startAt(`./${await landing()}`);
  takeDrops();
  resume();
  return App;
}
