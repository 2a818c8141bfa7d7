// What a match cannot tell by itself: who laid which, after a forgotten photo or a camera's outage.
import { useState } from "preact/hooks";
import { Board } from "../board/Board";
import { between, hexagon, radius, same } from "../board/geometry";
import { Label } from "../board/marks";
import { Position } from "../board/Position";
import { Button, Card, Note } from "../shared/controls";
import { useAnswer } from "../shared/loading";
import { may } from "../shared/memory";
import { ask, orNull } from "../shared/server";
import type { Cell, Match, Move, Point, Reading } from "../shared/types";
import { t } from "../shared/words";
import type { Session } from "./session";
import { moveLine, standingText } from "./words";

const FIRST_CHOICES = 4;

const middle = (cell: Cell) => hexagon(cell).center;

/** Of its tile, or of each of its strokes. */
function placesOf({ details: { at, cell, drawn = [], erased = [] } }: Move): Point[] {
  if (at || cell) return [at ?? middle(cell)];
  const edges: Cell[][] = [...drawn.map(([edge]: Cell[][]) => edge), ...erased];
  return edges.map(([one, other]) => between(middle(one), middle(other), 0.5));
}

const letter = (at: number) => String.fromCharCode(65 + at);

async function fetched({ id }: Match, number: number) {
  const question = await orNull(ask("GET", `matches/${id}/questions/${number}`));
  const choices = (question?.choices ?? []) as { moves: Move[]; totals: number[] }[];
  const name = choices[0]?.moves.find((move) => move.details.at)?.reading;
  return { number, choices, photo: (name ? await orNull(ask("GET", `readings/${name}`)) : null) as Reading | null };
}

/** The first that is open. Each tile or stroke that it is about has a letter, in the picture and in the answers. */
export function Questions({ session }: { session: Session }) {
  const [{ match }, [all, setAll]] = [session, useState(false)];
  const [number] = may.write ? match.questions : [];
  const { value } = useAnswer(() => (number === undefined ? null : fetched(match, number)), match.version);
  if (!value?.choices.length || value.number !== number) return null;
  const { choices, photo } = value;
  const every = choices.flatMap(({ moves }) => moves.flatMap(placesOf));
  const places = every.filter((place, at) => every.findIndex((each) => same(each, place)) === at);
  const letters = (size: number) => places.map((place, at) => <Label at={place} size={size} children={letter(at)} />);
  const told = (move: Move) => {
    const own = places.map((place, at) => placesOf(move).some((each) => same(each, place)) && letter(at));
    return <span children={[own.map((each) => each && <b class="letter">{each}</b>), moveLine(match, move)]} />;
  };
  const [hexes = [], n] = [photo?.boards[0].tiles, all ? 0 : choices.length - FIRST_CHOICES];
  return (
    <Card title={t("whichOrder")} kind="asking">
      <Note>{t("doubt.order")}</Note>
      {photo && (
        <Board label={t("photoLabel")} photo={photo} hexes={hexes} still children={letters(radius(hexes[0]))} />
      )}
      {!photo && <Position played={match} move={null} still children={letters(56)} />}
      {choices.slice(0, all ? undefined : FIRST_CHOICES).map(({ moves, totals }, choice) => (
        <Button kind="order" onTap={() => session.write("POST", `/questions/${number}`, { choice })}>
          {moves.map(told)}
          {totals.some(Boolean) && <small>{standingText({ ...match, totals, finished: false })}</small>}
        </Button>
      ))}
      {n > 0 && <Button kind="quiet" onTap={() => setAll(true)} children={t("more", { n })} />}
    </Card>
  );
}
