// What the page and its worker say to each other.
export type Question = { method: string; path: string; headers: [string, string][]; body?: Blob };
export type Reply = { status: number; headers: [string, string][]; body: Blob };
/** `loaded` is a share. Once it is ready, `keeps` says whether this browser stores anything. */
export type News = { loaded: number } | { keeps: boolean } | { failed: "not-loaded" | "unsupported" | "crashed" };
