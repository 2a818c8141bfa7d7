// The read-only page: a player finds their table, and anyone follows the standings and the boards.
import { Tv } from "lucide-preact";
import { useState } from "preact/hooks";
import { asked } from "../shared/addresses";
import { Button, Card, Field, Fold, Note, typed } from "../shared/controls";
import { Empty, Head } from "../shared/frame";
import { recall, store } from "../shared/memory";
import { route } from "../shared/navigation";
import type { Desk } from "../shared/types";
import { joined, named, score, t } from "../shared/words";
import { Bracket } from "./Bracket";
import { RoundClock } from "./clocks";
import * as event from "./event";
import { Projector } from "./Projector";
import { cameras, Hall, hall, tournaments } from "./state";
import { Pairings, Standings } from "./tables";
import { Broadcast, Watched } from "./watching";

const [ME, MOST_FOUND] = ["hivesight-player", 8];

function Mine({ desk, player, forget }: { desk: Desk; player: event.Player; forget: () => void }) {
  const [round, place] = [desk.schedule.at(-1), desk.standings[player.id]];
  const { pairing, opponents, bye } = event.lotOf(round, player.id);
  const game = pairing?.games.find(({ scores }) => !scores);
  const colour = game && desk.colours[game.players.indexOf(player.id)];
  const where = pairing
    ? event.tableName(pairing.table)
    : bye
      ? event.byeText(bye)
      : t(round ? "desk.notPaired" : "desk.notBegun");
  return (
    <Card
      title={named(player.name)}
      kind="mine"
      aside={<Button kind="quiet" onTap={forget} children={t("desk.notMe")} />}
    >
      <Note>{joined([event.title(desk), round && event.roundName(desk, round)])}</Note>
      <p class="table-number">{where}</p>
      {pairing && <p class="latest">{t("desk.against", { name: event.namesIn(desk, opponents) })}</p>}
      {game && (
        <p>{colour ? t(`desk.youPlay.${colour}`) : t("desk.starts", { name: event.nameIn(desk, game.players[0]) })}</p>
      )}
      {pairing && event.outcome(pairing) && (
        <p>{joined([pairing.players.map((id) => event.nameIn(desk, id)).join(" – "), event.outcome(pairing)])}</p>
      )}
      {round && place && <Note>{t("desk.myPlace", { rank: place.rank, score: score(place.score) })}</Note>}
    </Card>
  );
}

function OnAPhone() {
  const [chosen, choose] = useState(asked("tournament"));
  const [me, setMe] = useState(recall(ME));
  const [text, setText] = useState("");
  const remember = (key: string) => [setMe(key), store(ME, key), setText("")];
  const everyone = tournaments().flatMap((desk) =>
    event.byName(desk).map((player) => ({ desk, player, who: `${desk.id} ${player.id}` })),
  );
  const found = text.trim() ? everyone.filter(({ player }) => event.answersTo(player, text)) : [];
  const self = everyone.find(({ who }) => who === me);
  const shown = self ?? (found.length === 1 ? found[0] : null); // at once, with no further tap
  if (shown && !self) store(ME, shown.who);
  const desk: Desk | undefined = hall.value.tournaments[chosen ?? ""] ?? shown?.desk ?? tournaments()[0];
  const round = desk?.schedule.at(-1);
  const choice = ({ desk, player, who }: (typeof found)[number]) => (
    <Button onTap={() => remember(who)}>
      {joined([named(player.name), tournaments().length > 1 && event.title(desk)])}
    </Button>
  );
  return (
    <div class="stack screen">
      <Head title={desk ? event.title(desk) : t("live.page.live")} children={desk && <RoundClock desk={desk} />} />
      {desk && !self && (
        <Card>
          <Field
            label={t("desk.findYourTable")}
            type="search"
            value={text}
            onInput={(input: Event) => setText(typed(input))}
          />
          {found.length > 1 && <div class="row">{found.slice(0, MOST_FOUND).map(choice)}</div>}
          {text.trim() && !found.length && <Note>{t("desk.nobodyFound")}</Note>}
        </Card>
      )}
      {shown && <Mine {...shown} forget={() => remember("")} />}
      <div class="hall">
        {cameras().map((camera) => (
          <Watched key={camera.id} camera={camera} />
        ))}
      </div>
      {desk && <event.Switcher desk={desk} pick={choose} />}
      {desk && (
        <Card>
          <event.Winners desk={desk} />
          <Bracket desk={desk} />
          {round && (
            <Fold open title={event.roundName(desk, round)} children={<Pairings desk={desk} round={round} />} />
          )}
          <Fold open title={t("desk.standings")} children={<Standings desk={desk} />} />
        </Card>
      )}
      {!desk && !cameras().length && <Empty icon={Tv} children={<p>{t("live.noTables")}</p>} />}
    </div>
  );
}

const wide = matchMedia("(min-width: 62rem) and (orientation: landscape)").matches;

function Chosen() {
  const [screen, id] = route.value.path;
  const camera = screen === "board" && hall.value.tables[id];
  if (camera) return <Broadcast camera={camera} />;
  return (asked("view") ?? (wide ? "projector" : "phone")) === "projector" ? <Projector /> : <OnAPhone />;
}

export default () => <Hall children={<Chosen />} />;
