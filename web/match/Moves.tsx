// The one list of a match's moves, and the sheets that type, correct, strike out and insert them.
import { History, Image, ListPlus, Pencil, Redo2, RotateCcw, Strikethrough, Undo2 } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { partOf } from "../games";
import { inApp } from "../shared/addresses";
import { Button, Card, Form, type Item, Items, Note, numberIn } from "../shared/controls";
import { Picture } from "../shared/loading";
import { may } from "../shared/memory";
import { closeSheet, openSheet } from "../shared/navigation";
import type { Match, Move, Nodes, Played, Schemas } from "../shared/types";
import { joined, named, signed, t } from "../shared/words";
import { PlayerField, PointsField, pointsIn } from "./fields";
import { askFor, MatchSheet, type Session } from "./session";
import { asFirstSeen, doubtsOf, faultsOf, lineText, moveLine, nameOf, pointsText } from "./words";

const LATEST = 6; // the rest are folded away
const TYPED_TOTAL = "Final score"; // the reason that the server gives to a result's points

type Shown = { played: Played; move: Move };

export function Remarks({ played, move }: Shown) {
  const [{ struck, details }, first] = [move, asFirstSeen(played, move)];
  const why = details.left_out ? `leftOut.${details.left_out}` : struck ? "struckOut" : "live.takenBack";
  if (move.taken_back) return <small>{t(why)}</small>;
  return [
    faultsOf(played, move).map((text) => <small class="bad">✕ {text}</small>),
    doubtsOf(played, move).map((text) => <small class="unsure">? {text}</small>),
    first && <small class="corrected" children={[<Pencil />, first]} />,
  ];
}

const row = (number: Nodes, name: string, text: string, points: string, remarks?: Nodes) => [
  <span class="number">{number}</span>,
  <span class="what" children={[<span class="played" children={[<b>{name}</b>, ` ${text}`]} />, remarks]} />,
  <b class="points">{points}</b>,
];

type ListProps = { played: Played; moves: Move[]; pick?: (move: Move) => unknown; current?: number; children?: Nodes };

/** With a `current` one it scrolls by itself, to keep that in view. */
export function MoveList({ played, moves, pick, current, children }: ListProps) {
  const [list, { moveText, together }] = [useRef<HTMLUListElement>(null), partOf(played)];
  useLayoutEffect(() => {
    const line = list.current?.querySelector<HTMLElement>("[aria-pressed=true]");
    if (line) list.current?.scrollTo(0, line.offsetTop - (list.current.clientHeight - line.clientHeight) / 2);
  }, [current]);
  const lines = moves.map((move) => {
    const [name, points] = [together ? "" : nameOf(played, move.player), pointsText(played, move) || move.details.uhp];
    const face = row(move.number ?? "–", name, moveText(played, move), points, <Remarks played={played} move={move} />);
    const look = { kind: move.taken_back ? "move gone" : "move", disabled: !pick || move.id < 0 };
    const pressed = current === undefined ? undefined : move.id === current;
    return (
      <li key={move.id} children={<Button {...look} pressed={pressed} onTap={() => pick?.(move)} children={face} />} />
    );
  });
  return <ul class="moves" ref={list} children={[children, lines]} />;
}

/** The frame or the photo that a move was read from. */
export function Evidence({ played, move }: Shown) {
  const path = `matches/${played.id}/moves/${move.id}/frame`;
  return (move.by === "camera" || move.reading) && <Picture kind="frame" path={path} alt={t("replay.frame")} />;
}

export function typeMove(session: Session, before?: Move) {
  const { match } = session;
  const { moveFields, moveFrom } = partOf(match);
  const title = before ? t("insertBefore", { move: moveLine(match, before) }) : t("typeMove");
  const submit = (data: FormData) => session.enter(moveFrom?.(data) ?? {}, before?.id);
  askFor(session, title, { submit, fields: moveFields?.(match) });
}

/** Of a game whose moves are tapped, the player and the points can be corrected. */
const plainFields = (match: Match, move: Move) => [
  <PointsField start={move.points} />,
  <PlayerField match={match} chosen={move.player} />,
];
const plainMove = (data: FormData) => ({ points: pointsIn(data), player: numberIn(data, "player") });

export function MoveSheet({ session, id, children }: { session: Session; id: number; children?: Nodes }) {
  const { match } = session;
  const { moveFields, moveFrom = plainMove, wish } = partOf(match);
  const find = (now: Match) => now.moves.find((each) => each.id === id);
  const [[opened], shown] = [useState(find(match) as Move), useRef<Record<string, unknown> | null>(null)];
  const note = (fields: HTMLDivElement | null) => {
    queueMicrotask(() => {
      const form = fields?.closest("form");
      if (form) shown.current ??= moveFrom(new FormData(form));
    });
  };
  const move = find(match) ?? opened;
  const about = (now: Match) => (find(now)?.taken_back === false ? moveLine(now, find(now) as Move) : t("struckOut"));
  // Only what was changed is sent, so that the rest still follows the photo and the rules.
  const save = (data: FormData) => {
    const given = Object.entries(moveFrom(data)).filter(([name]) => match.editable.includes(name));
    const changed = given.filter(([name, value]) => value !== shown.current?.[name]);
    const seen = match.alerts.includes(id);
    return (changed.length || seen) && session.edit(id, { ...Object.fromEntries(changed), ...(seen && { seen }) });
  };
  const edit = (changes: Schemas["Correction"]) => () => session.edit(id, changes).then(() => closeSheet());
  const items: Item[] = [
    Boolean(asFirstSeen(match, move)) && [
      History,
      t(move.by === "hand" ? "asEntered" : "asSeen"),
      edit({ reset: true }),
    ],
    move.reading ? [Image, t("seePhoto"), inApp(`#match/${match.id}/${move.reading}`)] : null,
    moveFields && !wish && [ListPlus, t("insertMove"), () => [closeSheet(), typeMove(session, move)]],
    move.taken_back && [RotateCcw, t("restore"), edit({ struck: false })],
    !move.taken_back && [Strikethrough, t("strikeOut"), edit({ struck: true })],
  ];
  const fields = <div class="stack" ref={note} children={(moveFields ?? plainFields)(match, opened)} />;
  const title = joined([move.number && `${move.number}.`, moveLine(match, move)], " ");
  return (
    <MatchSheet session={session} title={title} about={about}>
      <div class="what" children={<Remarks played={match} move={move} />} />
      <Evidence played={match} move={move} />
      {!opened.taken_back && <Form submit={save} children={fields} />}
      {children}
      <Items items={items} />
    </MatchSheet>
  );
}

export const editMove = (session: Session) =>
  may.write ? ({ id }: Move) => openSheet(<MoveSheet session={session} id={id} />) : undefined;

function addedRow(session: Session, { id, player, points, reason, struck }: Schemas["Adjustment"]) {
  const name = nameOf(session.match, player);
  const text = reason === TYPED_TOTAL ? t("live.typedScore") : named(reason) || t("addedByHand");
  const told = (each: Schemas["Adjustment"]) => each.id === id && (each.struck ? t("struckOut") : signed(each.points));
  const open = () =>
    askFor(session, `${name}: ${text}`, {
      about: (now) => joined(now.adjustments.map(told)),
      submit: struck ? undefined : (data) => session.edit(id, { points: pointsIn(data) }),
      fields: <PointsField start={points} />,
      below: (
        <Button
          closes
          onTap={() => session.edit(id, { struck: !struck })}
          children={t(struck ? "restore" : "strikeOut")}
        />
      ),
    });
  const look = { kind: struck ? "move gone" : "move", disabled: !may.write };
  return <li key={id} children={<Button {...look} onTap={open} children={row("±", name, text, signed(points))} />} />;
}

/** Newest first, under Undo, which says what it will take back. */
export function Moves({ session }: { session: Session }) {
  const [{ match }, [all, setAll]] = [session, useState(false)];
  const { moves, adjustments, undo, redo } = match;
  if (!moves.length && !adjustments.length && !undo && !redo) return null;
  const [step, n] = [(route: string) => () => session.write("POST", route), all ? 0 : moves.length - LATEST];
  return (
    <Card kind="log">
      {may.write && (undo || redo) && (
        <div class="undo">
          <Button icon={Undo2} disabled={!undo} onTap={step("/undo")}>
            <span class="what" children={[t("undo"), undo && <small>{lineText(match, undo)}</small>]} />
          </Button>
          {redo && <Button icon={Redo2} label={t("redo")} onTap={step("/redo")} />}
        </div>
      )}
      <MoveList played={match} moves={moves.slice(all ? 0 : -LATEST).reverse()} pick={editMove(session)}>
        {adjustments.map((each) => addedRow(session, each)).reverse()}
      </MoveList>
      {n > 0 && <Button kind="quiet" onTap={() => setAll(true)} children={t("more", { n })} />}
      {match.details.joined && <Note>{t("live.joined")}</Note>}
    </Card>
  );
}
