// The sides with their totals, and whose turn it is.
import { Crown } from "lucide-preact";
import { partOf } from "../games";
import { paintName, Swatch } from "../games/printed/paints";
import type { Nodes, Played } from "../shared/types";
import { figure, joined } from "../shared/words";
import { sideOptions } from "./words";

/** `more` goes under each side, such as its clock. */
export function Scores({ played, more }: { played: Played; more?: (player: number) => Nodes }) {
  const { together, noPoints, colour, detail } = partOf(played);
  const sides = sideOptions(played).map(([player, name]) => {
    const [won, due, own] = [played.winners.includes(player), played.due === player, colour?.(played, player)];
    return (
      <li class={joined([won && "first", due && "due"], " ")} aria-current={due || undefined}>
        <span class="name" children={[won ? <Crown /> : own && <Swatch name={own} />, name]} />
        {!noPoints && <b class="sum">{figure(played.totals[player])}</b>}
        <small>{noPoints && own ? paintName(own) : detail?.(played, player)}</small>
        {more?.(player)}
      </li>
    );
  });
  return !together && <ul class="scores">{sides}</ul>;
}
