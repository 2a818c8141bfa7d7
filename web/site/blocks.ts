// A file in memory whose changed blocks go to IndexedDB, for where a browser offers no files and no locks.
import { result } from "../shared/indexed";
import type { Handle } from "./mount";

export const STORE = "blocks";
const [BLOCK, HEAD] = [2 ** 16, "head"];
/** `saves` counts them, so that a tab notices another's. */
type Head = { saves: number; size: number };
const NOTHING: Head = { saves: 0, size: 0 };

export class Blocks implements Handle {
  private blocks: Uint8Array[] = [];
  private readonly changed = new Set<number>();
  private head = { ...NOTHING };

  getSize = () => this.head.size;
  flush() {}

  /** Each block's part of those bytes, with how many of them come before it. */
  private *parts(at: number, length: number, toChange: boolean) {
    for (let done = 0; done < length; ) {
      const [number, start] = [Math.floor((at + done) / BLOCK), (at + done) % BLOCK];
      this.blocks[number] ??= new Uint8Array(BLOCK);
      if (toChange) this.changed.add(number);
      const part = this.blocks[number].subarray(start, start + length - done);
      yield [part, done] as const;
      done += part.length;
    }
  }

  read(into: Uint8Array | Int8Array, { at }: { at: number }) {
    const length = Math.max(Math.min(into.length, this.head.size - at), 0);
    for (const [part, done] of this.parts(at, length, false)) into.set(part, done);
    return length;
  }

  write(bytes: Uint8Array, { at }: { at: number }) {
    for (const [part, done] of this.parts(at, bytes.length, true)) part.set(bytes.subarray(done, done + part.length));
    this.head.size = Math.max(this.head.size, at + bytes.length);
    return bytes.length;
  }

  truncate(size: number) {
    for (const [part] of this.parts(size, BLOCK - (size % BLOCK), true)) part.fill(0);
    this.blocks.length = Math.floor(size / BLOCK) + 1;
    this.head.size = size;
  }

  /** Reads it anew if another tab has saved, or if it has changes that could not be saved. */
  async refresh(database: IDBDatabase) {
    const store = database.transaction(STORE).objectStore(STORE);
    const head: Head = (await result(store.get(HEAD))) ?? NOTHING;
    if (head.saves === this.head.saves && !this.changed.size) return;
    const all = IDBKeyRange.bound(0, Infinity);
    const [numbers, blocks] = await Promise.all([result(store.getAllKeys(all)), result(store.getAll(all))]);
    [this.head, this.blocks] = [{ ...head }, []];
    for (const [at, number] of numbers.entries()) this.blocks[Number(number)] = blocks[at];
    this.changed.clear();
  }

  /** All or nothing. False if another tab has saved since `refresh`. */
  async save(database: IDBDatabase) {
    if (!this.changed.size) return true;
    const saving = database.transaction(STORE, "readwrite", { durability: "strict" });
    const store = saving.objectStore(STORE);
    if (((await result(store.get(HEAD))) ?? NOTHING).saves !== this.head.saves) return false;
    try {
      store.delete(IDBKeyRange.bound(this.blocks.length, Infinity));
      for (const number of this.changed) if (this.blocks[number]) store.put(this.blocks[number], number);
      store.put({ ...this.head, saves: this.head.saves + 1 }, HEAD);
    } catch (error) {
      saving.abort(); // or it would commit what it has so far
      throw error;
    }
    await new Promise((oncomplete, reject) =>
      Object.assign(saving, { oncomplete, onabort: () => reject(saving.error) }),
    );
    this.head.saves++;
    this.changed.clear();
    return true;
  }
}
