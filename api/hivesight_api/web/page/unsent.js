// The photo that has not reached the server yet. A phone keeps no copy of what its camera took for a web page, so the
// browser keeps one over a reload.

/** @type {(request: IDBRequest) => Promise<any>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Where the browser stores nothing, as in some private windows, the photo is still kept until a reload. */
async function stored(/** @type {(store: IDBObjectStore) => IDBRequest} */ act) {
  try {
    const opening = indexedDB.open("hivesight", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("unsent");
    const database = await result(opening);
    return await result(act(database.transaction("unsent", "readwrite").objectStore("unsent")));
  } catch {
    return undefined;
  }
}

export const keepUnsent = (upload) => stored((store) => store.put(upload, "photo"));
export const dropUnsent = () => stored((store) => store.delete("photo"));
export const unsent = () => stored((store) => store.get("photo"));
