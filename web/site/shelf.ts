// What the page, its worker and the service worker share.
/** The channel on which every tab hears that a match has changed. */
export const CHANGES = "hivesight";
/** Where the app at that address keeps its files. Each is named by its content, so all releases share it. */
export const cacheOf = async (home: string) => self.caches?.open(`hivesight ${home}`).catch(() => undefined);
