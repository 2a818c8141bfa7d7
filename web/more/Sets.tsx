// Learned sets: which is in use, what each knows, and taking things out.
import { Download, FileUp, Images, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { pickFiles } from "../shared/actions";
import { networked, query } from "../shared/addresses";
import { Button, Card, Field, Fold, type Item, Items, Link, Note, textIn } from "../shared/controls";
import { failed } from "../shared/failure";
import { Head } from "../shared/frame";
import { Load, Picture } from "../shared/loading";
import { may, memory, remember } from "../shared/memory";
import { go } from "../shared/navigation";
import { ask, download } from "../shared/server";
import { confirmDelete, confirmFirst, showForm } from "../shared/sheets";
import type { Schemas } from "../shared/types";
import { t } from "../shared/words";

const LABELS: Record<string, string> = { symbol: "symbol", power: "power", piece: "insect" }; // by kind, its texts

export const setLink = (name: string) => `#sets/${encodeURIComponent(name)}`;

function askName(title: string, save: (name: string) => unknown, start = "", note?: string) {
  const field = <Field label={t("setName")} name="name" start={start} required maxLength={60} />;
  showForm(title, (data) => save(textIn(data, "name")), [note && <Note>{note}</Note>, field]);
}

/** The set that every phone reads with. The first photo makes one. Null where this link gives no access to sets. */
export async function setInUse(signal?: AbortSignal) {
  if (!may.browse) return null;
  const { set: own } = memory.peek();
  const known = own ? null : await ask("GET", "set-in-use", undefined, { signal });
  const set = known ?? (await ask("PUT", "set-in-use", { name: own ?? t("mySet") }, { signal }));
  if (own) remember({ set: null });
  return set;
}

function setList([sets, inUse]: [Schemas["SetSummary"][], Schemas["SetSummary"] | null], reload: () => void) {
  const choose = (name: string) => ask("PUT", "set-in-use", { name }).then(() => [remember({ set: null }), reload()]);
  const bring = async (file: File, set?: string): Promise<unknown> => {
    try {
      return await choose((await ask("POST", `set-imports?${query({ set })}`, file)).name);
    } catch (error) {
      if (!failed(error, "name-taken") || set !== undefined) throw error;
      askName(t("import"), (name) => bring(file, name), error.problem.values.name, t("importClash"));
    }
  };
  const cards = sets.map(({ name, examples }) => (
    <Card
      title={name}
      aside={<Note>{t("examples", { n: Object.values(examples).reduce((sum, count) => sum + count, 0) })}</Note>}
    >
      <div class="row even">
        <Button
          pressed={name === inUse?.name}
          onTap={() => choose(name)}
          children={t(name === inUse?.name ? "inUse" : "use")}
        />
        <Link href={setLink(name)}>{t("whatItKnows")}</Link>
      </div>
    </Card>
  ));
  const items: Item[] = [
    [Plus, t("create"), () => askName(t("newSet"), choose)],
    [FileUp, t("import"), () => pickFiles({ accept: ".json,application/json" }, (file) => bring(file))],
    networked && [Images, t("exportPhotos"), () => download("labelled.zip")],
  ];
  return [cards, <Card children={<Items items={items} />} />];
}

export const Sets = () => (
  <div class="stack narrow">
    <Head title={t("sets")} back="#more" />
    <Note>{t("setsHint")}</Note>
    <Load from={() => Promise.all([ask("GET", "sets"), ask("GET", "set-in-use")])} children={setList} />
  </div>
);

/** What one set knows, by label. */
export function OneSet({ name }: { name: string }) {
  const [path, [marked, mark]] = [encodeURIComponent(name), useState<number[]>([])];
  const labelOf = ({ kind, label }: Schemas["KnownExample"]) =>
    `${t(LABELS[kind])}: ${t(`${LABELS[kind]}.${label || null}`)}`;
  const rename = async (to: string) =>
    go(setLink((await ask("PATCH", `sets/${path}`, { name: to })).name), { replace: true });
  const remove = () => ask("DELETE", `sets/${path}`).then(() => go("#sets"));
  const items: Item[] = [
    [Pencil, t("rename"), () => askName(t("rename"), rename, name)],
    [Download, t("export"), () => download(`sets/${path}`, `${name}.json`)],
    [Trash2, t("delete"), () => confirmDelete(t("deleteSet"), remove)],
  ];
  const crop = (id: number, at: number) => (
    <Button
      pressed={marked.includes(id)}
      onTap={() => mark(marked.includes(id) ? marked.filter((each) => each !== id) : [...marked, id])}
    >
      <Picture path={`sets/${path}/examples/${id}`} alt={t("example", { n: at + 1 })} lazy />
    </Button>
  );
  const groups = (known: Schemas["KnownExample"][], reload: () => void) => {
    const forget = (examples: number[]) => () => ask("POST", `sets/${path}/forget`, { examples }).then(reload);
    const takeOut = (ids: number[]) => () =>
      confirmFirst(t("takeOutExamples", { n: ids.length }), t("takeOutOfSet"), forget(ids));
    const group = (label: string) => {
      const ids = known.filter((example) => labelOf(example) === label).map(({ id }) => id);
      const chosen = ids.filter((id) => marked.includes(id));
      return (
        <Fold key={label} class="card" title={`${label} (${ids.length})`}>
          <div class="examples">{ids.map(crop)}</div>
          <Button onTap={takeOut(chosen[0] ? chosen : ids)} children={t(chosen[0] ? "takeOutChosen" : "takeOutAll")} />
        </Fold>
      );
    };
    return [
      <Note>{t(known.length ? "examplesHint" : "knowsNothing")}</Note>,
      [...new Set(known.map(labelOf))].sort().map(group),
    ];
  };
  return (
    <div class="stack narrow">
      <Head title={name} back="#sets" backLabel={t("sets")} />
      <Load from={() => ask("GET", `sets/${path}/examples`)} children={groups} />
      <Card children={<Items items={items} />} />
    </div>
  );
}
