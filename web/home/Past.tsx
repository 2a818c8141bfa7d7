// Every match and photo that the server keeps, newest first. It opens as it was left.
import { signal } from "@preact/signals";
import { Hexagon, Share2, Trash2 } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { GAMES, titleOf } from "../games";
import { deleteMatch, shareMatch } from "../match/actions";
import { MatchLink } from "../match/joining";
import { nameOf } from "../match/words";
import { deletePhoto } from "../photo/PhotoScreen";
import { sharePhoto } from "../photo/poster";
import { query } from "../shared/addresses";
import { Button, Choices, type Item } from "../shared/controls";
import { Empty, Head } from "../shared/frame";
import { Picture, Trouble, useAnswer, Waiting } from "../shared/loading";
import { places } from "../shared/navigation";
import { ask } from "../shared/server";
import { Menu } from "../shared/sheets";
import type { Loose, Reading, Schemas, Summary } from "../shared/types";
import { joined, t, when } from "../shared/words";

const AT_ONCE = 20;
const tab = signal<"matches" | "readings">("matches");
const lists = signal<Record<string, { items: Loose[]; ended: boolean }>>({});

/** From the newest down to at least as many as are `wanted`. */
async function fetchList(kind: string, wanted: number) {
  const items: Loose[] = [];
  let ended = false;
  while (!ended && items.length < wanted) {
    const part = query({ limit: AT_ONCE + 1, before: items.at(-1)?.cursor, uses: kind === "readings" ? "true" : null });
    const some = await ask("GET", String(`${kind}?${part}`));
    items.push(...some.slice(0, AT_ONCE));
    ended = some.length <= AT_ONCE;
  }
  lists.value = { ...lists.peek(), [kind]: { items, ended } };
}

function PhotoLink({ reading }: { reading: Reading & Pick<Schemas["ListedReading"], "used_in"> }) {
  const { id, boards, game, used_in = [] } = reading;
  const uses = used_in.map(({ match, players }) => {
    const names = (sides: number[]) => sides.map((player) => nameOf(match, player));
    return <span>{joined([names(players).join(", "), match.name || names([...match.sides.keys()]).join(" – ")])}</span>;
  });
  const result = joined([boards.map(GAMES[game].photo.headline).join(", "), !reading.sure && t("notSure")]);
  return (
    <a class="entry" href={used_in[0] ? `#match/${used_in[0].match.id}/${id}` : `#reading/${id}`}>
      {reading.has_photo && <Picture path={`readings/${id}/photo?side=200`} alt="" lazy />}
      <span
        class="what"
        children={[<b>{result}</b>, uses, <small>{joined([titleOf(reading), when(reading.created)])}</small>]}
      />
    </a>
  );
}

export function Past() {
  const [kind, list] = [tab.value, lists.value[tab.value]];
  const load = (more = 0) => fetchList(kind, Math.max(list?.items.length ?? 0, 1) + more);
  const [{ error, reload }, ofPhotos] = [useAnswer(load, kind), kind === "readings"];
  useLayoutEffect(() => scrollTo(0, places.get("#history") ?? 0), []);
  const rows = list?.items.map((each: Summary & Loose) => {
    const items: Item[] = [
      [Share2, t("sharePicture"), () => (ofPhotos ? sharePhoto : shareMatch)(each)],
      !each.tournament && [Trash2, t("delete"), () => (ofPhotos ? deletePhoto : deleteMatch)(each, () => load())],
    ];
    const link = ofPhotos ? <PhotoLink reading={each} /> : <MatchLink match={each} />;
    const menu = <Menu title={t(ofPhotos ? "moreForPhoto" : "moreForMatch")} items={items} />;
    return <li key={each.id} class="bar past" children={[link, menu]} />;
  });
  return (
    <div class="stack narrow">
      <Head title={t("nav.history")} />
      <Choices
        legend={t("nav.history")}
        kind="segments tabs"
        values={["matches", "readings"]}
        chosen={kind}
        face={(each) => t(each === "matches" ? "pastMatches" : "pastPhotos")}
        pick={(value) => Object.assign(tab, { value })}
      />
      {error ? <Trouble error={error} retry={reload} /> : !list && <Waiting />}
      {rows?.length ? (
        <ul class="card">{rows}</ul>
      ) : (
        list && <Empty icon={Hexagon}>{t(ofPhotos ? "noPhotos" : "noMatches")}</Empty>
      )}
      {list && !list.ended && <Button onTap={() => load(AT_ONCE)} children={t("showMore")} />}
    </div>
  );
}
