// Where the database is kept. In the browser's own file system a commit is a commit, and the data need not fit in
// memory. Plain HTTP, private windows and some builds of WebKit have none, so there it is IndexedDB.
import { opened } from "../shared/indexed";
import type { Loose } from "../shared/types";
import { Blocks, STORE } from "./blocks";
import { DATABASE, type Handle, JOURNAL, mount } from "./mount";

type Held = Map<string, Handle>;
/** Runs work that may use the files, and resolves once what it wrote is stored. If that is not, `undone` is called. */
type Hold = <T>(work: () => Promise<T>, undone: () => void) => Promise<T>;
type Place = { hold: Hold; isEmpty: boolean };

/** The files of a tab that has just died may be open for a moment more. Safari has its own name for that. */
export const isInUse = (error: unknown) =>
  error instanceof DOMException && ["NoModificationAllowedError", "InvalidStateError"].includes(error.name);

/** One tab at a time holds the files, for one request. */
async function inFiles(held: Held): Promise<Place> {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("hivesight", { create: true });
  const files = await Promise.all(
    [DATABASE, JOURNAL].map((name): Loose => folder.getFileHandle(name, { create: true })),
  );
  async function holding<T>(work: () => Promise<T>) {
    const handles = await Promise.allSettled(files.map((file) => file.createSyncAccessHandle()));
    try {
      for (const [at, handle] of handles.entries()) {
        if (handle.status === "rejected") throw handle.reason;
        held.set(files[at].name, handle.value);
      }
      return await work();
    } finally {
      for (const handle of handles) if (handle.status === "fulfilled") handle.value.close();
    }
  }
  const hold = <T>(work: () => Promise<T>) => navigator.locks.request("hivesight", () => holding(work)) as Promise<T>;
  return { hold, isEmpty: await hold(async () => !held.get(DATABASE)?.getSize()) };
}

/** With no `database`, in memory alone. If another tab has saved first, the work is done again. */
async function inBlocks(held: Held, database?: IDBDatabase): Promise<Place> {
  const [file, journal] = [new Blocks(), new Blocks()];
  async function holding<T>(work: () => Promise<T>, undone: () => void) {
    held.set(DATABASE, file).set(JOURNAL, journal);
    if (!database) return work();
    for (let isSaved = false; ; ) {
      try {
        await file.refresh(database);
        const outcome = await work();
        isSaved = await file.save(database);
        if (isSaved) return outcome;
      } finally {
        if (!isSaved) undone();
      }
    }
  }
  let last: Promise<Loose> = Promise.resolve();
  const hold: Hold = (work, undone) => {
    last = last.catch(() => {}).then(() => holding(work, undone));
    return last;
  };
  if (database) await file.refresh(database);
  return { hold, isEmpty: !file.getSize() };
}

/** Data stays where it was begun, even if the browser has learned more since. */
export async function disk(FS: Loose) {
  const held: Held = new Map();
  mount(FS, held);
  const files = await inFiles(held).catch((error) => (isInUse(error) ? Promise.reject(error) : null));
  if (files && !files.isEmpty) return { keeps: true, hold: files.hold };
  const blocks = await opened("hivesight-data", STORE)
    .then((database) => inBlocks(held, database))
    .catch(() => null);
  const kept = files && (!blocks || blocks.isEmpty) ? files : blocks;
  return { keeps: Boolean(kept), hold: (kept ?? (await inBlocks(held))).hold };
}
