// Says while the app without a server is still loading, and when this browser cannot run it or keeps nothing.
import { Button, Warning } from "../shared/controls";
import { t } from "../shared/words";
import { engineState } from "./engine";

export function Readiness() {
  const { loaded, ready, keeps, failure } = engineState.value;
  if (failure)
    return (
      <div class="stack narrow readiness">
        <Warning>{failure.message}</Warning>
        <Button onTap={() => location.reload()} children={t("tryAgain")} />
      </div>
    );
  if (ready) return !keeps && <div class="narrow readiness" children={<Warning>{t("notKept")}</Warning>} />;
  return (
    <progress class="starting" aria-label={t("starting")} {...(loaded < 1 ? { value: loaded } : {})} key={loaded < 1} />
  );
}
