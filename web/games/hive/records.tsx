// Hive in the forms that other programs take: opening a record, exporting one, and analysing a photo.
import { Download, ExternalLink, FileUp, Lightbulb } from "lucide-preact";
import { useState } from "preact/hooks";
import { Board } from "../../board/Board";
import { radius } from "../../board/geometry";
import { Label } from "../../board/marks";
import { pickFiles } from "../../shared/actions";
import { query } from "../../shared/addresses";
import {
  Button,
  Card,
  Choices,
  Field,
  Fold,
  Form,
  type Item,
  Items,
  Link,
  Note,
  Select,
  Tick,
  ToCopy,
  textIn,
  Warning,
} from "../../shared/controls";
import { messageOf, refusal } from "../../shared/failure";
import { useAnswer, Waiting } from "../../shared/loading";
import { go } from "../../shared/navigation";
import { ask, download } from "../../shared/server";
import { show } from "../../shared/sheets";
import type { Match, Schemas } from "../../shared/types";
import { language, t } from "../../shared/words";
import { ruleText } from "..";
import type { Viewing } from "../game";
import { pieceName } from "./art";
import { moveOnPhoto, underOptions } from "./photo";

/** What is wrong with a record, and what is not known. Its notes are part of the PGN, and so in English. */
function remarks({ violations, notes, tags }: Schemas["Forms"]) {
  const inEnglish = notes.map((note) => <p class="faint" lang="en" children={note} />);
  const gist = tags.MadeUp && <Note>{t("record.madeUp", { n: tags.MadeUp })}</Note>;
  const faults = violations.map(
    (each) => `${t("record.illegal", { n: each.move, text: each.text })} ${ruleText("hive", each)}`,
  );
  return [
    faults.map((text) => <Warning>{text}</Warning>),
    language === "en" ? inEnglish : [gist, notes.length > 0 && <Fold title={t("record.notes")}>{inEnglish}</Fold>],
  ];
}

function Forms({ record, name }: { record: Schemas["Export"]; name: string }) {
  const { link, onward, legal, uhp, pgn } = record;
  const items: Item[] = [
    link !== null && [ExternalLink, t(legal ? "record.analyse" : "record.analyseBefore"), link],
    onward?.link ? [ExternalLink, t("record.analyseOnward"), onward.link] : null,
    [Download, t("record.pgn"), () => download(new Blob([pgn], { type: "application/x-chess-pgn" }), name)],
  ];
  const notes = [remarks(record), onward?.link && <Note>{t("record.onward")}</Note>];
  return [<Items items={items} />, notes, uhp && <ToCopy label={t("record.uhp")} text={uhp} />];
}

export function MatchRecord({ match: { id, version } }: { match: Match }) {
  const { value } = useAnswer(() => ask("GET", `matches/${id}/record`), version);
  return value && <Forms record={value} name={`hive-${id.slice(0, 8)}.pgn`} />;
}

/** Makes a match of each game in a file. A lone one that needs no remark opens at once. */
export async function openRecord(file: Blob) {
  const games = await ask("POST", "record-imports", file);
  const [{ match, record }] = games;
  if (games.length === 1 && record.legal && !record.notes.length) return go(`#replay/${match}`);
  const shown = games.map(({ match, record }) => [
    <div class="row ends">
      <b>{["White", "Black"].map((side) => record.tags[side] || t(`side.${side}`)).join(" – ")}</b>
      <Link href={`#replay/${match}`}>{t("replay.open")}</Link>
    </div>,
    remarks(record),
  ]);
  show(t("import.done", { n: games.length }), shown);
}

export function ImportRecord() {
  const pasted = (data: FormData) => {
    if (!textIn(data, "record").trim()) throw refusal("not-a-record");
    return openRecord(new Blob([textIn(data, "record")]));
  };
  // No `accept`: phones grey out files whose ending they do not know.
  const ways = () => [
    <Note>{t("import.help")}</Note>,
    <Button icon={FileUp} onTap={() => pickFiles({}, openRecord)} children={t("import.file")} />,
    <Form submit={pasted} label={t("import.send")} stays>
      <Field label={t("import.paste")} name="record" rows={4} spellcheck={false} />
    </Form>,
  ];
  return <Items items={[[FileUp, t("import.title"), () => show(t("import.title"), ways())]]} />;
}

/** From a photo to a game that engines and sites take up, and to a best move. */
export function Analysis({ view }: Viewing) {
  const { reading } = view;
  const [[side, pick], [all, setAll], [board]] = [useState(""), useState(false), reading.boards];
  const [hint, setHint] = useState<Schemas["Hint"] & { about: string }>();
  const asked = query({ to_move: side, all_expansions: all });
  const about = asked + reading.revision;
  const search = async () => ({ about, record: await ask("POST", `made-up-records?${asked}`, reading) });
  const { value, error } = useAnswer(() => (side ? search() : null), about);
  const [record, best] = [value?.about === about && value.record, hint?.about === about && hint];
  const advise = async () => setHint({ ...(await ask("POST", `best-moves?${asked}`, reading)), about });
  const stacks = board.tiles.filter(({ height }) => height > 1);
  const letters = stacks.length > 1 ? "ABCDEFG" : "";
  const buried = stacks.flatMap((tile, n) =>
    tile.under.map((piece, level) => {
      const under = (chosen: string) => tile.under.map((each, at) => (at === level ? chosen || null : each));
      const pick = (chosen: string) =>
        view.edit({ op: "change", tile: board.tiles.indexOf(tile), under: under(chosen) });
      const text = t(tile.height > 2 ? "analysis.underAt" : "analysis.under", {
        piece: pieceName(tile.piece),
        n: level + 1,
      });
      const label = letters ? `${letters[n]}. ${text}` : text;
      return <Select label={label} options={underOptions(board, tile.cell, level)} chosen={piece ?? ""} pick={pick} />;
    }),
  );
  const face = (each: string) => t(`analysis.turn.${each}`);
  return (
    <Card title={t("analysis.title")}>
      {!record && <Note>{t("analysis.help")}</Note>}
      {(letters || best) && (
        <Board label={t("photoLabel")} photo={reading} hexes={board.tiles} margin={2} still>
          {stacks.map((tile, n) => (
            <Label at={tile.center} size={radius(tile)} children={letters[n]} />
          ))}
          {best ? best.move && moveOnPhoto(board, best.move) : null}
        </Board>
      )}
      {best && <b role="status">{t("hint.best", { engine: best.engine, move: best.uhp })}</b>}
      {buried}
      <Tick label={t("analysis.expansions")} flip={setAll} />
      <Choices legend={t("desk.toMove")} kind="segments tabs" values={["w", "b"]} chosen={side} {...{ face, pick }} />
      {side && !record && (error ? <Warning>{messageOf(error)}</Warning> : <Waiting label={t("analysis.searching")} />)}
      {record && record.status === "in-progress" && <Button icon={Lightbulb} onTap={advise} children={t("hint.ask")} />}
      {record && <Forms record={record} name="made-up.pgn" />}
    </Card>
  );
}
