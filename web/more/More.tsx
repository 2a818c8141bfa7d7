// What an evening seldom needs, and bringing other phones in.
import { Shapes, Trophy, UserPlus, Video } from "lucide-preact";
import { GAMES } from "../games";
import { pageAddress } from "../shared/addresses";
import { Card, type Item, Items, Link, Note } from "../shared/controls";
import { Head } from "../shared/frame";
import { Invitation } from "../shared/Invitation";
import { may } from "../shared/memory";
import { ask } from "../shared/server";
import { t } from "../shared/words";
import { Backup } from "./Backup";

export function More() {
  const items: Item[] = [
    may.host && [UserPlus, t("invite"), "#invite"],
    [Shapes, t("sets"), "#sets"],
    may.host && [Video, t("video.title"), "#videos"],
    may.host && [Trophy, t("runTournament"), pageAddress("referee")],
  ];
  return (
    <div class="stack narrow">
      <Head title={t("nav.more")} />
      <Card children={<Items items={items} />} />
      {may.own && <Backup />}
      {Object.entries(GAMES).map(
        ([name, { Extras }]) => Extras && <Card title={t(`game.${name}`)} children={<Extras />} />,
      )}
      <Note>{t("homeScreenHint")}</Note>
    </div>
  );
}

export const Invite = () => (
  <div class="stack narrow">
    <Head title={t("invite")} back="#more" />
    <Card>
      <Invitation
        about={t("inviteHint")}
        code="links/home"
        link={async () => (await ask("GET", "links")).home}
        alone={t("onlyThisComputer")}
      />
    </Card>
    <Link kind="main" href="#home" children={t("useHere")} />
  </div>
);
