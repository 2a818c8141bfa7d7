// What a camera sees, and what to change about it.
import { useEffect, useState } from "preact/hooks";
import { Fold, Note } from "../shared/controls";
import { Invitation } from "../shared/Invitation";
import { useAnswer } from "../shared/loading";
import { ask, fileAddress } from "../shared/server";
import type { Camera, Nodes, Schemas } from "../shared/types";
import { joined, language, t, translated } from "../shared/words";

export type Sight = Schemas["CameraView"];
const REFRESH_MS = 1000;

export const useSights = (wanted = true) =>
  useAnswer(() => (wanted ? ask("GET", "cameras") : null), wanted, REFRESH_MS);
const said = ({ code, message }: { code: string; message: string }) => translated("camera", code, message);
export const isSlow = (sight?: Sight) => sight?.advice.some(({ code }) => code === "slow");

/** In English it is the server's own, which names the particulars. */
export const troubleText = ({ trouble, alert }: Camera) =>
  !trouble || !alert || language === "en"
    ? trouble
    : joined(
        [said({ code: alert.code, message: trouble }), alert.cause && said({ code: alert.cause, message: "" })],
        " ",
      );

export const Rate = ({ rate }: { rate?: number | null }) =>
  rate != null && <small>{t("camera.rate", { n: Math.round(rate) })}</small>;

export function Findings({ sight: { outage, tile_size, advice, size } }: { sight: Sight }) {
  const bad = (outage ? [outage] : advice).map((each) => <li class="bad">{said(each)}</li>);
  return (
    <ul class="findings">
      {!outage &&
        (tile_size ? <li>{t("camera.tileSize", { n: tile_size })}</li> : !size && <li>{t("camera.waiting")}</li>)}
      {bad.length ? bad : Boolean(tile_size) && <li class="good">{t("camera.ready")}</li>}
    </ul>
  );
}

/** The latest frame. The next is asked for only when this one has come. */
export function Frame({ id, status, children }: { id: string; status: string; children?: Nodes }) {
  const [src, setSrc] = useState("");
  useEffect(() => {
    const image: HTMLImageElement = Object.assign(new Image(), { onload: () => setSrc(image.src) });
    const look = async () =>
      image.complete &&
      !document.hidden &&
      Object.assign(image, { src: await fileAddress(`tables/${id}/frame?at=${Date.now()}`) });
    const timer = status === "live" ? setInterval(look, REFRESH_MS) : 0;
    if (status !== "dead") look();
    return () => clearInterval(timer);
  }, [id, status]);
  return (
    src && (
      <div
        class={status === "dead" ? "sight stale" : "sight"}
        children={[<img src={src} alt={t("live.frame")} />, children]}
      />
    )
  );
}

function invitation(id: string) {
  const link = async () => (await ask("GET", `tables/${id}/link`)).url;
  return (
    <Invitation about={t("camera.aboutCode")} link={link} code={`tables/${id}/code`} alone={t("camera.loopback")} />
  );
}

export function Aiming({ sight }: { sight: Sight }) {
  const { id, source, size, status, tiles, tile_size } = sight;
  const dots = tiles.map(([cx, cy]) => <circle cx={cx} cy={cy} r={(tile_size ?? 0) * 0.4} />);
  return [
    <Note
      children={[
        joined([source === "phone" ? t("camera.phone") : source, size?.join(" × ")]),
        status === "live" && [" · ", <Rate rate={sight.rate} />],
      ]}
    />,
    <Frame
      id={id}
      status={status}
      children={size && <svg aria-hidden="true" viewBox={`0 0 ${size.join(" ")}`} children={dots} />}
    />,
    <div role="status" children={<Findings sight={sight} />} />,
    source === "phone" && (
      <Fold key={status} title={t("camera.title")} open={status === "dead"} children={invitation(id)} />
    ),
  ];
}
