// The top of a screen.
import { ChevronLeft, type LucideIcon, Trophy } from "lucide-preact";
import { pageFile } from "./addresses";
import { Link } from "./controls";
import type { Nodes } from "./types";
import { range, t } from "./words";

type HeadProps = { title: Nodes; back?: string; backLabel?: string; children?: Nodes };

/** With no way `back`, it shows our mark. */
export const Head = ({ title, back, backLabel = t("back"), children }: HeadProps) => (
  <div class="bar head">
    {back && <Link kind="quiet bare" icon={ChevronLeft} href={back} label={backLabel} />}
    {!back && <img src={pageFile("icon.svg")} alt="" width="28" height="28" />}
    <h1>{title}</h1>
    {children}
  </div>
);

export const Empty = ({ icon: Icon, children }: { icon: LucideIcon; children: Nodes }) => (
  <div class="empty">
    <Icon />
    {children}
  </div>
);

/** The moment of winning. */
export const Winner = ({ text, children }: { text: string; children?: Nodes }) => (
  <div class="won">
    {range(14).map((at) => (
      <i key={at} style={{ left: `${3 + at * 6.8}%`, animationDelay: `${(at * 370) % 900}ms` }} />
    ))}
    <Trophy />
    <p class="winner">{text}</p>
    {children}
  </div>
);
