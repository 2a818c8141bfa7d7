// A reading's doubts, one at a time, each as a question with its answers.
import { Camera, ChevronRight, Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { Crop } from "../board/Board";
import { allTiles, CENTRE, nearest, SIDES, towards } from "../board/geometry";
import type { Answer, Viewing } from "../games/game";
import { setLink } from "../more/Sets";
import { CAMERA, pickPhoto } from "../shared/actions";
import { Button, Card, type Item, Items, Note } from "../shared/controls";
import { Waiting } from "../shared/loading";
import { may } from "../shared/memory";
import { go } from "../shared/navigation";
import type { Doubt, Tile } from "../shared/types";
import { capital, either, joined, t, translated } from "../shared/words";
import { shrunk } from "./queue";
import { editTile } from "./TileSheet";
import type { PhotoView } from "./view";

const FROM_OPTIONS = ["box", "dealt", "players", "removal", "one-sided"]; // these go only when their cause does
const OUT_OF_VIEW = ["cut-off", "covered", "maybe-tile"];
const AT_CENTRE = ["power", "signed", "colour"];

/** With the question, where it is not "this or that?". */
function answersTo(view: PhotoView, doubt: Doubt, tile?: Tile): { question?: string; answers: Answer[] } {
  const { code, center, choices = [], tile: at } = doubt;
  if (!center || FROM_OPTIONS.includes(code)) return { answers: [] };
  const [add, remove] = [{ op: "add", at: center } as const, { op: "remove", tile: Number(at) } as const];
  if (!view.part.printed && OUT_OF_VIEW.includes(code) && (!tile || choices.length)) {
    const answers = [
      { text: t("aTile"), edit: !tile && add },
      { text: t("noTile"), edit: tile && remove },
    ];
    return { question: t("isTile"), answers };
  }
  if (code === "crooked" && tile) {
    const apart = { text: t("takeOut"), edit: Boolean(tile.cell) && { ...remove, keep: true } };
    return { question: t("isJoined"), answers: [{ text: t("joinOn"), edit: !tile.cell && add }, apart] };
  }
  const answers = tile ? choices.flatMap((choice) => view.part.answer?.(view, doubt, tile, choice) ?? []) : [];
  if (answers.length > 1)
    return { question: t("eitherOr", { options: capital(either(answers.map(({ text }) => text))) }), answers };
  return { answers: [{ text: t("asRead") }] };
}

export function Doubts({ view }: Viewing) {
  const [{ reading, part }, [turn, setTurn], [settling, setSettling]] = [view, useState(0), useState(false)];
  if (reading.sure) return null;
  const [index, of] = [turn % reading.doubts.length, reading.doubts.length];
  const shown = reading.doubts[index];
  const doubt = shown.parts?.[0] ?? shown;
  const [{ code, center }, tile] = [doubt, allTiles(reading)[doubt.tile ?? -1] as Tile | undefined];
  const { question, answers } = answersTo(view, doubt, tile);
  const answer = ({ text, face, edit }: Answer) => (
    <Button onTap={() => view.edit(edit || { op: "dismiss", doubt: index })} children={[face, capital(text)]} />
  );
  const correct = () => {
    const side = center && tile && nearest(SIDES, center, (each) => towards(tile, each, 1));
    editTile(view, Number(doubt.tile), AT_CENTRE.includes(code) ? CENTRE : (side ?? 0));
  };
  const settle = async (file: File) => {
    setSettling(true);
    await view.settle(await shrunk(file)).finally(() => setSettling(false));
  };
  const others: Item[] = [
    part.mend?.(view, code) || (tile && answers[0] && [Pencil, t(answers[1] ? "somethingElse" : "change"), correct]),
    code === "set" && may.browse && [ChevronRight, t("whatItKnows"), () => go(setLink(`${reading.set}`))],
    [Camera, t("secondPhoto"), () => pickPhoto(settle, CAMERA)],
  ];
  const why = [doubt.cause && translated("doubt", shown.code, shown.message), translated("doubt", code, doubt.message)];
  const more = (shown.parts?.length ?? 0) > 1 && `(${t("more", { n: Number(shown.parts?.length) - 1 })})`;
  const next = of > 1 && (
    <Button
      kind="quiet"
      onTap={() => setTurn(index + 1)}
      children={[t("nOf", { n: index + 1, of }), <ChevronRight />]}
    />
  );
  return (
    <Card kind="asking doubts" title={question ?? t("toCheck", { n: of })} aside={next}>
      <div class="doubt">
        {center && answers[0] && (
          <Crop photo={reading} at={center} reach={["symbol", "bee"].includes(code) ? 0.45 : 1.2} />
        )}
        {may.write && answers[0] && <div class="choices">{answers.map(answer)}</div>}
      </div>
      <Note>{joined([...new Set(why), more], " ")}</Note>
      {settling ? <Waiting label={t("reading")} /> : may.write && <Items items={others} />}
    </Card>
  );
}
