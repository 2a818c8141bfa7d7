// A phone as a table's camera.
import { signal } from "@preact/signals";
import { Square, Video } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { asked, pageAddress } from "../shared/addresses";
import { Button, Card, Link, Note, Select, Warning } from "../shared/controls";
import { Failure, failed, messageOf } from "../shared/failure";
import { Head } from "../shared/frame";
import { Load } from "../shared/loading";
import { ask, pause } from "../shared/server";
import type { Nodes } from "../shared/types";
import { named, t } from "../shared/words";
import { lens, stayAwake } from "./lens";
import { sender } from "./sender";
import { Findings, Rate, type Sight } from "./sight";

const [SPACING_MS, RETRY_MS, MEASURED_MS] = [125, 1000, 4000];
const FINAL = ["conflict", "unauthorized", "not-found", "bad-request"]; // trying again will not change these
type Table = { id: string; name: string };

type Props = { table: Table; takeOver: boolean; stopped: AbortController; done: (refusal?: unknown) => void };
const awake = signal(true);

function Filming({ table, takeOver, stopped, done }: Props) {
  const video = useRef<HTMLVideoElement>(null);
  const [{ trouble, sight, rate }, setState] = useState<{ trouble?: string; sight?: Sight; rate?: number }>({});
  useEffect(() => {
    const [element, began] = [video.current as HTMLVideoElement, Date.now()];
    const [camera, line] = [lens(element, stopped.signal), sender(table.id, takeOver)];
    let sent: number[] = [];
    let sight: Sight | undefined;
    const step = async () => {
      const frame = await camera.snapshot();
      if (!frame) return setState({ trouble: t("camera.paused") });
      const answer = await line.send(frame);
      if (answer.advice) sight = answer; // most answers are empty
      sent = [...sent.filter((time) => time > Date.now() - MEASURED_MS), Date.now()];
      setState({ sight, rate: Date.now() > began + MEASURED_MS ? (sent.length * 1000) / MEASURED_MS : undefined });
      if (answer.tile_size) camera.holdFocus(answer.advice.some(({ code }) => code === "focus"));
    };
    const film = async () => {
      while (!stopped.signal.aborted) {
        const [error] = await Promise.all([step().catch((each) => each), pause(SPACING_MS)]);
        if (!error) continue;
        // Asking again for a camera that was never given would only repeat the browser's question.
        if (!(error instanceof Failure) || FINAL.includes(error.problem.code) || !element.srcObject) return done(error);
        setState({ trouble: failed(error, "offline") ? t("live.reconnecting") : messageOf(error) });
        await pause(RETRY_MS);
      }
    };
    film().finally(line.close);
    return () => stopped.abort();
  }, []);
  return (
    <Card title={named(table.name)} aside={<Rate rate={rate} />}>
      <div class="sight" children={<video ref={video} playsInline muted />} />
      <p role="status" class={trouble ? "bad" : "good"} children={trouble ?? t("camera.filming")} />
      {sight && <Findings sight={sight} />}
      {!awake.value && <p class="bad">{t("camera.noWakeLock")}</p>}
      <Button icon={Square} onTap={() => done()} children={t("camera.stop")} />
    </Card>
  );
}

function Offer({ tables }: { tables: Table[] }) {
  const [table, setTable] = useState(tables[0]);
  const [filming, setFilming] = useState<AbortController | false>(false);
  const [refusal, setRefusal] = useState<unknown>(null);
  const taken = refusal instanceof Failure && refusal.problem.reason === "filmed";
  if (filming)
    return (
      <Filming
        table={table}
        takeOver={taken}
        stopped={filming}
        done={(error) => [setRefusal(error), setFilming(false)]}
      />
    );
  const pick = (at: string) => [setTable(tables[Number(at)]), setRefusal(null)];
  // Safari keeps the screen awake only if it is asked within the tap.
  const start = () => {
    const stopped = new AbortController();
    stayAwake(stopped.signal, (value) => Object.assign(awake, { value }));
    setFilming(stopped);
  };
  const unknown = failed(refusal, "unauthorized") || failed(refusal, "not-found");
  return (
    <Card title={named(table.name)}>
      {Boolean(refusal) && <Warning>{unknown ? t("camera.scan") : messageOf(refusal)}</Warning>}
      <Note>{t("camera.mount")}</Note>
      {tables.length > 1 && (
        <Select
          label={t("live.table")}
          options={tables.map(({ name }, at) => [at, name])}
          chosen={tables.indexOf(table)}
          pick={pick}
        />
      )}
      <Button kind="main" icon={Video} onTap={start} children={t(taken ? "camera.takeOver" : "camera.film")} />
    </Card>
  );
}

async function tablesOffered(): Promise<Table[]> {
  const id = asked("table");
  if (id) return [{ id, name: asked("name") ?? t("live.table") }];
  const phones = (await ask("GET", "cameras")).filter(({ source }) => source === "phone");
  return phones.sort((one, other) => Number(one.status === "live") - Number(other.status === "live"));
}

async function opening(): Promise<Nodes> {
  const tables = await tablesOffered().catch(() => null);
  const say = (key: string, href?: string, label = "") => (
    <Card children={[<p>{t(key)}</p>, href && <Link href={href}>{t(label)}</Link>]} />
  );
  if (!tables) return say("camera.scan");
  if (!tables.length) return say("camera.noPhoneTables", pageAddress("referee"), "live.page.referee");
  if (navigator.mediaDevices) return <Offer tables={tables} />;
  return say(
    "camera.needsHttps",
    (await ask("GET", `tables/${tables[0].id}/link`).catch(() => null))?.url,
    "camera.openSecure",
  );
}

export default () => (
  <main class="stack screen narrow">
    <Head title={t("camera.title")} />
    <Load from={opening} children={(card) => card} />
  </main>
);
