// A link for another device, as a QR code, and the choice of the address that it carries.
import { type Option, Select, ToCopy, Warning } from "./controls";
import { Load, Picture } from "./loading";
import { ask } from "./server";
import type { Schemas } from "./types";
import { t } from "./words";

/** A warning, if phones cannot reach the address that links carry. */
export const unreachable = ({ reachable, addresses }: Schemas["Addresses"], alone = t("desk.loopback")) =>
  !reachable && <Warning>{addresses.length > 1 ? t("desk.virtualAddress") : alone}</Warning>;

/** `code` is the route of its QR code, and `alone` what to say where only this computer can open it. */
type Props = { about: string; link: () => Promise<string>; code?: string; alone?: string };

export const Invitation = ({ about, link, code, alone }: Props) => (
  <Load from={() => Promise.all([link(), ask("GET", "addresses")])}>
    {([url, found], reload) => {
      const options = found.addresses.map(({ host, adapter }): Option => [host, `${host} (${adapter})`]);
      const pick = (host: string) => ask("PUT", "addresses", { host }).then(reload);
      return [
        <p>{about}</p>,
        code && [
          unreachable(found, alone),
          <Picture kind="code" path={`${code}?at=${encodeURIComponent(found.host)}`} alt={t("qrCode")} />,
        ],
        <ToCopy label={t("orThisLink")} text={url} />,
        options.length > 1 && <Select label={t("otherAddress")} options={options} chosen={found.host} pick={pick} />,
      ];
    }}
  </Load>
);
