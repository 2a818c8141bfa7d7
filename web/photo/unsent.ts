// The browser's store of photos that have not been seen yet. The service worker adds those that other apps share.
import { opened, result } from "../shared/indexed";

/** `query` says what to read it as, and `wish` where in its match it is meant to go. `key` makes it count once. */
export type Kept = {
  image: Blob;
  query: string;
  match: string | null;
  wish: string;
  key: string;
  set?: string;
  reading?: string;
};

let database: Promise<IDBDatabase> | undefined;

/** Where the browser stores nothing, as in some private windows, a photo is still kept until a reload. */
export async function stored<T>(act: (store: IDBObjectStore) => IDBRequest<T>) {
  try {
    database ??= opened("hivesight", "unsent");
    return await result(act((await database).transaction("unsent", "readwrite").objectStore("unsent")));
  } catch {}
}

export function keepShared(image: Blob) {
  const kept: Kept = { image, query: "game=auto", match: null, wish: "", key: crypto.randomUUID() };
  return stored((store) => store.put(kept, [Date.now(), kept.key]));
}
