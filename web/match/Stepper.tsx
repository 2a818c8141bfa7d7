// Stepping through a game, in the replay and for spectators. Whoever is at its last move follows it as it goes on.
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Pause, Play } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Position } from "../board/Position";
import { Button, Card, Note, typed } from "../shared/controls";
import { useAnswer } from "../shared/loading";
import { sheets } from "../shared/navigation";
import type { Move, Nodes, Played } from "../shared/types";
import { joined, minutes, t } from "../shared/words";
import { MoveList } from "./Moves";
import { Scores } from "./Scores";
import { moveLine, statusText } from "./words";

const PACE_MS = 1200;
const KEYS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export type Step = { position: Played; move?: Move; count: number };
type Props = {
  played: Played;
  /** The game as it stood before the move with that id. */
  before: (id: number) => Promise<Played>;
  /** The id of the move to open at, or "start". Else the last. */
  opening?: string | null;
  clock?: (player: number) => Nodes;
  /** Drawn on the board, beside it, and under the list. */
  parts?: (step: Step) => { marks?: Nodes; beside?: Nodes; below?: Nodes };
};

const counted = (moves: Move[]) => moves.filter((each) => !each.taken_back).length;

export function Stepper({ played, before, opening, clock, parts }: Props) {
  const { moves, board, alerts } = played;
  const [[at, setAt], [playing, setPlaying]] = [useState(opening ?? ""), useState(false)];
  const step = at === "start" ? 0 : moves.findIndex(({ id }) => `${id}` === at) + 1 || moves.length;
  const [move, next] = [moves[step - 1], moves.slice(step).find(({ id }) => id >= 0)]; // a pass has no entry
  const about = next && JSON.stringify(moves.slice(0, step + 1));
  const { value } = useAnswer(() => (next ? before(next.id).then((position) => ({ position, move })) : null), about);
  const shown = next && value ? value : { position: played, move: moves.at(-1) };
  const go = (to: number, onward = false) => {
    setAt(to >= moves.length ? "" : to <= 0 ? "start" : `${moves[to - 1].id}`);
    setPlaying(onward && to < moves.length);
  };
  useLayoutEffect(() => {
    const timer = playing ? setTimeout(() => go(step + 1, true), PACE_MS) : 0;
    const pressed = (event: KeyboardEvent) => {
      const elsewhere = event.altKey || event.metaKey || event.target instanceof HTMLInputElement || sheets.peek()[0];
      if (!(event.key in KEYS) || elsewhere) return;
      event.preventDefault();
      go(step + KEYS[event.key]);
    };
    addEventListener("keydown", pressed);
    return () => void [clearTimeout(timer), removeEventListener("keydown", pressed)];
  }, [step, playing, moves.length]);
  const count = counted(moves.slice(0, step));
  const { marks, beside, below } = parts?.({ position: shown.position, move, count }) ?? {};
  const place = t("replay.at", { n: count, of: counted(moves) });
  const caption = move
    ? joined([place, moveLine(played, move), move.time > 0 && minutes(move.time)])
    : t("replay.start");
  const room = board.some(({ edges, player }) => edges && player != null) ? [] : board.map(({ cell }) => cell);
  const toggle = () => (playing ? go(step) : go(next ? step + 1 : 0, true));
  const [slide, pick] = [(event: Event) => go(Number(typed(event))), (each: Move) => go(moves.indexOf(each) + 1)];
  return (
    <div class="split stepper">
      <div class="stack">
        <Scores played={shown.position} more={next ? undefined : clock} />
        <div class="stage">
          <Position played={{ ...shown.position, alerts }} move={shown.move ?? null} room={room} children={marks} />
          {beside}
        </div>
        <div class="steps">
          <Button icon={ChevronFirst} label={t("replay.first")} onTap={() => go(0)} />
          <Button icon={ChevronLeft} label={t("replay.back")} onTap={() => go(step - 1)} />
          <Button icon={playing ? Pause : Play} label={t(playing ? "replay.pause" : "replay.play")} onTap={toggle} />
          <Button icon={ChevronRight} label={t("replay.next")} onTap={() => go(step + 1)} />
          <Button icon={ChevronLast} label={t("replay.last")} onTap={() => go(moves.length)} />
        </div>
        <input type="range" min={0} max={moves.length} value={step} aria-label={t("replay.moves")} onInput={slide} />
        <p class="latest" aria-live="polite" children={caption} />
      </div>
      <div class="stack">
        <Card title={statusText(played) || t("replay.moves")} kind="log">
          {!moves.length && <Note>{t("replay.noMoves")}</Note>}
          <MoveList played={played} moves={moves} current={move?.id ?? -Infinity} pick={pick} />
        </Card>
        {below}
      </div>
    </div>
  );
}
