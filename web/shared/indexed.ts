// IndexedDB, as promises.
import type { Loose } from "./types";

export const result = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** A database with one store. */
export async function opened(name: string, store: string) {
  const onupgradeneeded = ({ target }: Loose) => target.result.createObjectStore(store);
  return result(Object.assign(indexedDB.open(name, 1), { onupgradeneeded }));
}
