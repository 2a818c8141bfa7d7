// The referee's page: the tournaments' desk, and beside it every camera.
import * as icon from "lucide-preact";
import { titleOf } from "../games";
import { Switcher } from "../hall/event";
import { cameras, Hall, hall, tournaments } from "../hall/state";
import { pageAddress } from "../shared/addresses";
import { Button, type Item, Items } from "../shared/controls";
import { Empty, Head } from "../shared/frame";
import { Invitation } from "../shared/Invitation";
import { go, route } from "../shared/navigation";
import { ask } from "../shared/server";
import { Menu, show } from "../shared/sheets";
import { joined, named, t, when } from "../shared/words";
import { addPhoneTable, Cameras, toCheck } from "./Cameras";
import { newTournament } from "./plan";
import { Tournament } from "./Tournament";

async function showAll() {
  const all = await ask("GET", "tournaments?limit=100");
  const open = (id: string) => ask("PATCH", `tournaments/${id}`, { put_away: false }).then(() => go(`#${id}/round`));
  const items = all.map(
    (each): Item => [icon.Trophy, joined([named(each.name || titleOf(each)), when(each.created)]), () => open(each.id)],
  );
  show(t("desk.allTournaments"), all.length ? <Items items={items} /> : <p>{t("desk.noTournament")}</p>);
}

function linkItem(picture: icon.LucideIcon, page: "live" | "overlay" | "referee"): Item {
  const link = async () => (await ask("GET", "links"))[page];
  const code = page === "overlay" ? undefined : `links/${page}`;
  return [
    picture,
    t(`live.page.${page}`),
    () => show(t(`live.page.${page}`), <Invitation about={t(`live.about.${page}`)} link={link} code={code} />),
  ];
}

/** A tournament that another phone starts must not take over this screen. */
let shown = "";

function Floor() {
  const [[id, tab], filmed] = [route.value.path, cameras().length > 0];
  const desk = hall.value.tournaments[id] ?? hall.value.tournaments[shown] ?? tournaments()[0];
  shown = desk?.id;
  const alerts = cameras().reduce((sum, camera) => sum + toCheck(camera).length + camera.game.questions.length, 0);
  const toAlert = () => document.querySelector(".doubts, .asking")?.scrollIntoView({ block: "center" });
  const items: Item[] = [
    [icon.Trophy, t("desk.allTournaments"), showAll],
    linkItem(icon.Users, "live"),
    linkItem(icon.KeyRound, "referee"),
    [icon.Smartphone, t("live.addPhone"), addPhoneTable],
    filmed && [icon.Focus, t("live.setUp"), pageAddress("setup")],
    filmed && linkItem(icon.MonitorPlay, "overlay"),
  ];
  return (
    <div class="stack screen">
      <Head title={t("live.page.referee")}>
        <Button icon={icon.Plus} kind={!desk && "main"} onTap={newTournament} children={t("live.newTournament")} />
        <Menu title={t("desk.hall")} items={items} />
      </Head>
      {desk && alerts > 0 && (
        <Button kind="danger" icon={icon.TriangleAlert} onTap={toAlert} children={t("desk.alerts", { n: alerts })} />
      )}
      {desk && <Switcher desk={desk} pick={(other) => go(`#${other}/${tab ?? "round"}`, { replace: true })} />}
      <div class="floor">
        {desk && <Tournament key={desk.id} desk={desk} tab={tab} />}
        {filmed && <Cameras />}
      </div>
      {!desk && !filmed && (
        <Empty icon={icon.Trophy}>
          <p>{t("desk.noTournament")}</p>
          <Button icon={icon.Smartphone} onTap={addPhoneTable} children={t("live.addPhone")} />
        </Empty>
      )}
    </div>
  );
}

export default () => <Hall path="hall/desk" children={<Floor />} />;
