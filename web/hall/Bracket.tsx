// A knock-out, from its first round to its final. Rounds to come show who is through already.
import type { Desk } from "../shared/types";
import { range } from "../shared/words";
import { mark, nameIn, stageName } from "./event";

type Place = number | null;

export function Bracket({ desk }: { desk: Desk }) {
  const rounds = desk.schedule.filter(({ knockout }) => knockout);
  const through = (player: Place, size: number) =>
    player !== null && (desk.standings[player]?.reached || Infinity) <= size;
  const pairs = (places: Place[]) => range(places.length / 2).map((at) => places.slice(2 * at, 2 * at + 2));
  const stages: Place[][] = rounds.map(({ bracket }) => bracket ?? []);
  for (let last = stages.at(-1); last && last.length > 2; last = stages.at(-1)) {
    const size = last.length / 2;
    stages.push(pairs(last).map((pair) => pair.find((player) => through(player, size)) ?? null));
  }
  const line = (player: Place, stage: number) => {
    const pairing = rounds[stage]?.pairings.find(({ players }) => players.includes(player ?? -1));
    const face =
      player === null ? "–" : [<span>{nameIn(desk, player)}</span>, <b>{pairing && mark(pairing, player)}</b>];
    return <p class={through(player, stages[stage].length / 2) ? "through" : undefined}>{face}</p>;
  };
  const column = (places: Place[], stage: number) => (
    <div>
      <h3>{stageName(places.length)}</h3>
      <ol
        children={pairs(places).map((pair) => <li children={<div>{pair.map((player) => line(player, stage))}</div>} />)}
      />
    </div>
  );
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls it
  return stages.length > 0 && <div class="bracket" tabIndex={0} children={stages.map(column)} />;
}
