// The browser's store of photos that have not been seen yet. The service worker adds those that other apps share.
import type { Loose } from "../shared/types";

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

const result = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database: Promise<IDBDatabase> | undefined;

/** Where the browser stores nothing, as in some private windows, a photo is still kept until a reload. */
export async function stored<T>(act: (store: IDBObjectStore) => IDBRequest<T>) {
  const onupgradeneeded = ({ target }: Loose) => target.result.createObjectStore("unsent");
  try {
    database ??= result(Object.assign(indexedDB.open("hivesight", 1), { onupgradeneeded }));
    return await result(act((await database).transaction("unsent", "readwrite").objectStore("unsent")));
  } catch {}
}

export function keepShared(image: Blob) {
  const kept: Kept = { image, query: "game=auto", match: null, wish: "", key: crypto.randomUUID() };
  return stored((store) => store.put(kept, [Date.now(), kept.key]));
}
