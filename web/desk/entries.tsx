// Taking a list of players: typed, pasted or from a file. What was understood is shown before anyone is entered.
import { FileUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { pickFiles } from "../shared/actions";
import { Button, Field, Note, textIn, typed } from "../shared/controls";
import { messageOf } from "../shared/failure";
import { useAnswer } from "../shared/loading";
import { ask } from "../shared/server";
import { joined, named, range, t } from "../shared/words";

const read = async (list: string | Blob, teams: boolean) =>
  typeof list === "string" && !list.trim()
    ? { players: [], duplicates: [] }
    : ask("POST", `entry-lists?teams=${teams}`, new Blob([list]));
export const playersIn = async (data: FormData, teams: boolean) => (await read(textIn(data, "players"), teams)).players;

function written(players: Awaited<ReturnType<typeof playersIn>>) {
  const most = Math.max(...players.map(({ members = [] }) => members.length), 0);
  const quoted = (cell: unknown) => (`${cell}`.includes('"') ? `"${`${cell}`.replaceAll('"', '""')}"` : cell);
  const header = [most ? "Team" : "Name", "Rating", ...range(most, 1).map((n) => `Player ${n}`)];
  return [header, ...players.map(({ name, rating, members = [] }) => [name, rating ?? "", ...members])]
    .map((cells) => cells.map(quoted).join("\t"))
    .join("\n");
}

export function EntryList({ teams }: { teams: boolean }) {
  const [text, setText] = useState("");
  const { value, error } = useAnswer(() => read(text, teams), `${teams} ${text}`);
  const take = async (file: File) => setText(written((await read(file, teams)).players));
  const names =
    value?.players.map(({ name, rating }) => joined([named(name), rating != null && `(${rating})`], " ")) ?? [];
  return [
    <Field
      label={t("live.players")}
      name="players"
      rows={5}
      value={text}
      onInput={(event: Event) => setText(typed(event))}
    />,
    <Button
      icon={FileUp}
      onTap={() => pickFiles({ accept: ".csv,.tsv,.txt,text/csv,text/plain" }, take)}
      children={t("desk.import")}
    />,
    <div class="preview" role="status">
      {Boolean(error) && <p class="bad">{messageOf(error)}</p>}
      {!error && Boolean(value?.duplicates.length) && (
        <p class="bad">{t("desk.twice", { name: value?.duplicates.map(named).join(", ") })}</p>
      )}
      {!error && names.length > 0 && (
        <Note children={[<b>{t("desk.found", { n: names.length })}</b>, ` ${names.join("; ")}`]} />
      )}
    </div>,
  ];
}
