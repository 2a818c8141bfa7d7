// Shows SQLite, in Python's file system, a database and a journal that are kept elsewhere.
import type { Loose } from "../shared/types";

export const FOLDER = "/data";
export const [DATABASE, JOURNAL] = ["hivesight.sqlite3", "hivesight.sqlite3-journal"];
const JOURNAL_ROOM = 4 * 2 ** 20; // it never shrinks below this, so that a photo can be deleted from a full store
const HEADER = 28; // bytes
const [IO_ERROR, NO_SPACE, FILE_MODE] = [29, 51, 0o100600]; // Emscripten's numbers

/** The part of a `FileSystemSyncAccessHandle` that is used. */
export type Handle = {
  read(into: Uint8Array | Int8Array, where: { at: number }): number;
  write(bytes: Uint8Array, where: { at: number }): number;
  getSize(): number;
  truncate(size: number): void;
  flush(): void;
};

/** A file can be used while `held` has it. */
export function mount(FS: Loose, held: Map<string, Handle>) {
  let [unflushed, journalUsed]: [Handle | null, number] = [null, 0];

  function flush() {
    const file = unflushed;
    unflushed = null;
    file?.flush();
  }

  function opened(name: string) {
    const file = held.get(name);
    if (!file) throw new FS.ErrnoError(IO_ERROR);
    return file;
  }

  /** All that went to one file is on disk before anything goes to the other, which is the order that SQLite needs. */
  function changing(name: string, change: (file: Handle) => unknown) {
    const file = opened(name);
    try {
      if (unflushed !== file) flush();
      unflushed = file;
      change(file);
    } catch (error) {
      throw new FS.ErrnoError((error as Error).name === "QuotaExceededError" ? NO_SPACE : IO_ERROR);
    }
  }

  const write = (name: string, bytes: Uint8Array, at: number) =>
    changing(name, (file) => {
      if (file.write(bytes, { at }) !== bytes.length) throw new DOMException("", "QuotaExceededError");
    });

  /** SQLite takes a journal that starts with zeros for none, so this is what commits. The rest may hold deleted photos. */
  function clearJournal() {
    write(JOURNAL, new Uint8Array(Math.min(HEADER, opened(JOURNAL).getSize())), 0);
    changing(JOURNAL, flush);
    try {
      opened(JOURNAL).truncate(JOURNAL_ROOM);
      opened(JOURNAL).write(new Uint8Array(Math.min(journalUsed || JOURNAL_ROOM, JOURNAL_ROOM)), { at: 0 });
    } catch {} // a full store may not give it that much, and the commit stands
    journalUsed = 0;
  }

  function nodeOf(parent: Loose, name: string) {
    const [node, file] = [FS.createNode(parent, name, FILE_MODE, 0), () => opened(name)];
    const getattr = () => ({ ...usual.getattr(parent), ino: node.id, mode: FILE_MODE, size: file().getSize() });
    node.node_ops = {
      getattr,
      setattr: (_: unknown, { size }: Loose) => size === undefined || changing(name, (each) => each.truncate(size)),
    };
    node.stream_ops = {
      llseek: (stream: Loose, offset: number, whence: number) => offset + [0, stream.position, getattr().size][whence],
      read: (_: unknown, heap: Int8Array, offset: number, length: number, at: number) =>
        file().read(heap.subarray(offset, offset + length), { at }),
      write(_: unknown, heap: Uint8Array, offset: number, length: number, at: number) {
        if (name === JOURNAL) journalUsed = Math.max(journalUsed, at + length);
        write(name, heap.subarray(offset, offset + length), at);
        return length;
      },
    };
    return node;
  }

  FS.mkdirTree(FOLDER);
  const folder = FS.lookupPath(FOLDER).node;
  const usual = folder.node_ops;
  folder.node_ops = {
    ...usual,
    lookup: (parent: Loose, name: string) =>
      name === DATABASE || name === JOURNAL ? nodeOf(parent, name) : usual.lookup(parent, name),
    unlink: (parent: Loose, name: string) => (name === JOURNAL ? clearJournal() : usual.unlink(parent, name)),
  };
}
