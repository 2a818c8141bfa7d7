// The set-up view: every table's camera, side by side.
import { pageAddress } from "../shared/addresses";
import { Card, Note, Warning } from "../shared/controls";
import { Head } from "../shared/frame";
import { named, t } from "../shared/words";
import { Aiming, useSights } from "./sight";

export default function Setup() {
  const { value, error } = useSights();
  return (
    <main class="stack screen">
      <Head title={t("camera.setup")} back={pageAddress("referee")} backLabel={t("live.page.referee")} />
      <Note>{t(value?.length === 0 ? "camera.noTables" : "camera.aboutSetup")}</Note>
      {Boolean(error) && <Warning>{t("live.reconnecting")}</Warning>}
      <div class="hall">
        {value?.map((sight) => (
          <Card key={sight.id} title={named(sight.name)} children={<Aiming sight={sight} />} />
        ))}
      </div>
    </main>
  );
}
