// Everything as one file, and opening such a file from another phone or a server.
import { ArchiveRestore, Download } from "lucide-preact";
import { pickFiles } from "../shared/actions";
import { networked } from "../shared/addresses";
import { Card, type Item, Items, Link, Note } from "../shared/controls";
import { ask, download } from "../shared/server";
import { show } from "../shared/sheets";
import { t } from "../shared/words";
import { engineState } from "../site/engine";

async function restore(file: File) {
  const added = await ask("POST", "backups", file);
  const text = Object.values(added).some(Boolean) ? t("backup.added", added) : t("backup.nothingNew");
  show(t("backup.open"), [<p>{text}</p>, <Link kind="main" href="#history" children={t("nav.history")} />]);
}

export function Backup() {
  const items: Item[] = [
    [Download, t("backup.save"), () => download("backup")],
    [ArchiveRestore, t("backup.open"), () => pickFiles({}, restore)],
  ];
  return (
    <Card title={t("backup.title")}>
      <Items items={items} />
      <Note>{t("backup.hint")}</Note>
      {!networked && <Note>{t(engineState.value.offline ? "worksOffline" : "needsNetwork")}</Note>}
    </Card>
  );
}
