// The screen in the hall. Nobody scrolls it, so names are measured, and what does not fit is shown a page at a time.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { asked } from "../shared/addresses";
import { Picture } from "../shared/loading";
import type { Desk, Nodes } from "../shared/types";
import { joined, range, score, t } from "../shared/words";
import { Bracket } from "./Bracket";
import { RoundClock } from "./clocks";
import * as event from "./event";
import { cameras, hall, tournaments } from "./state";
import { hasKnockout, listed, Rows } from "./tables";
import { Watched } from "./watching";

const PAGE_MS = 10_000;
/** A line's height, in hundredths of the screen's. At the lowest, a column holds the pairings of 64 players. */
const LINE = { lowest: 2.4, highest: 6 };
const CAMERAS = { beside: 2, alone: 6 };
const MEASURED_AT = 100; // pixels a line

type Fit = { pages: number; columns: number; line: number };

/** The fewest pages, and on them the largest letters, with which the widest line fits. `wide` is in lines. */
function fit(count: number, wide: number, { width, height }: DOMRect): Fit {
  const [lowest, highest] = [LINE.lowest, LINE.highest].map((share) => (share * innerHeight) / 100);
  for (let pages = 1; ; pages++) {
    const line = (columns: number) =>
      Math.min(height / Math.ceil(count / pages / columns), width / columns / wide, highest);
    const columns = range(4, 1).reduce((best, each) => (line(each) > line(best) ? each : best));
    if (line(columns) >= Math.min(lowest, width / wide) || pages >= count)
      return { pages, columns, line: line(columns) };
  }
}

type PanelProps = { heading: Nodes; kind: string; lines: Nodes[][]; page: number; pages: Map<string, number> };

function Panel({ heading, kind, lines, page, pages }: PanelProps) {
  const [room, ruler] = [useRef<HTMLDivElement>(null), useRef<HTMLTableElement>(null)];
  const [shape, setShape] = useState<Fit>({ pages: 1, columns: 1, line: 0 });
  useLayoutEffect(() => {
    if (!room.current || !ruler.current) return;
    const wide = ruler.current.offsetWidth / MEASURED_AT + 0.5;
    room.current.parentElement?.style.setProperty("flex-grow", `${wide * Math.ceil(lines.length / 32)}`);
    const measure = () => {
      const next = fit(lines.length, wide, (room.current as HTMLElement).getBoundingClientRect());
      pages.set(kind, next.pages);
      if (JSON.stringify(next) !== JSON.stringify(shape)) setShape(next);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(room.current);
    return () => [observer.disconnect(), pages.delete(kind)];
  });
  const [each, at] = [Math.ceil(lines.length / shape.pages), page % shape.pages];
  const [shown, rows] = [lines.slice(at * each, (at + 1) * each), Math.ceil(each / shape.columns)];
  return (
    <section class={`panel ${kind}`}>
      <h2 children={[heading, shape.pages > 1 && <small>{`${at + 1}/${shape.pages}`}</small>]} />
      <div class="lines" ref={room} style={{ "--line": `${shape.line}px` }}>
        {range(shape.columns).map((column) => (
          <table children={<Rows rows={shown.slice(column * rows, (column + 1) * rows)} />} />
        ))}
      </div>
      <div class="ruler" aria-hidden style={{ "--line": `${MEASURED_AT}px` }}>
        <table ref={ruler} children={<Rows rows={lines} />} />
      </div>
    </section>
  );
}

function pairingLines({ desk, round }: event.InRound) {
  const lines = round.pairings.map((pairing) => {
    const seats = pairing.players.map((player) => event.seat(desk, pairing.players, player));
    if (desk.plan.table_size === 2) return [pairing.table, seats[0], <b>{event.outcome(pairing) || "–"}</b>, seats[1]];
    return [pairing.table, ...seats.map((seat, at) => [seat, " ", <b>{event.mark(pairing, pairing.players[at])}</b>])];
  });
  return [
    ...lines,
    ...round.byes.map((bye) => ["", event.nameIn(desk, bye.player), <small>{event.byeText(bye)}</small>, ""]),
  ];
}

function Event({ desk, ...paging }: { desk: Desk } & Pick<PanelProps, "page" | "pages">) {
  const [round, [tie], cut] = [desk.schedule.at(-1), event.tieBreaks(desk), hasKnockout(desk)];
  const standings = event
    .ranked(desk)
    .map(({ rank, player, reached, ...line }) => [
      rank,
      listed(desk, player),
      round && <b>{score(line.score)}</b>,
      round && (
        <small>{cut ? (reached ? event.stageName(reached) : "") : tie && score(line.tie_breaks[tie] ?? 0)}</small>
      ),
    ]);
  const legend = (
    <small>{joined([t("live.column.score"), cut ? t("desk.knockOut") : tie && t(`desk.tie.${tie}`)])}</small>
  );
  const drawn = cut && desk.schedule.every(({ knockout }) => knockout <= 16);
  return (
    <div class="panels">
      {round && (!drawn || !desk.round_is_over) && (
        <Panel heading={t("desk.pairings")} kind="pairs" lines={pairingLines({ desk, round })} {...paging} />
      )}
      {drawn && <Bracket desk={desk} />}
      {(!drawn || desk.round_is_over) && (
        <Panel
          heading={round ? [t("desk.standings"), legend] : t("desk.players")}
          kind="ranks"
          lines={standings}
          {...paging}
        />
      )}
    </div>
  );
}

export function Projector() {
  const [{ turn, page, ticks }, setPlace] = useState({ turn: 0, page: 0, ticks: 0 });
  const [pages] = useState(new Map<string, number>());
  useEffect(() => {
    const turnPage = () =>
      setPlace(({ turn, page, ticks }) => {
        const last = page + 1 >= Math.max(...pages.values());
        return { turn: turn + Number(last), page: last ? 0 : page + 1, ticks: ticks + 1 };
      });
    const timer = setInterval(turnPage, PAGE_MS);
    return () => clearInterval(timer);
  }, []);
  const desk: Desk | undefined =
    hall.value.tournaments[asked("tournament") ?? ""] ?? tournaments()[turn % tournaments().length];
  const filmed = cameras().filter(
    ({ game }) => !desk || game.tournament === desk.id || (!game.tournament && game.moves.length > 0),
  );
  const [each, round] = [desk ? CAMERAS.beside : CAMERAS.alone, desk?.schedule.at(-1)];
  const first = (ticks % Math.ceil(filmed.length / each)) * each;
  return (
    <div class="projector">
      <header>
        <h1
          children={desk ? [event.title(desk), round && <small>{event.roundName(desk, round)}</small>] : "hivesight"}
        />
        {desk && [<event.Winners desk={desk} />, <RoundClock desk={desk} />]}
        <a
          href="?view=phone"
          children={[t("desk.findYourTable"), <Picture kind="code" path="hall/code" alt={t("qrCode")} />]}
        />
      </header>
      {desk && <Event key={desk.id} desk={desk} page={page} pages={pages} />}
      {filmed.length > 0 && (
        <div class="filmed">
          {filmed.slice(first, first + each).map((camera) => (
            <Watched key={camera.id} camera={camera} />
          ))}
        </div>
      )}
      {!desk && !filmed.length && <p>{t("live.noTables")}</p>}
    </div>
  );
}
