// Where the page's own files are. It may be served from any folder, and all its pages lie side by side.
export const pageAddress = (path: string) => new URL(path || "./", document.baseURI).href;
export const pageFile = (name: string) => new URL(name, import.meta.url).href;
/** Whether a server runs the API, which other devices can then reach. If not, this browser does, for itself alone. */
export const networked = !("alone" in document.documentElement.dataset);
export const asked = (name: string) => new URLSearchParams(location.search).get(name);

/** Fields as a query. Those that are empty are left out, and a list's name is repeated. */
export function query(fields: Record<string, unknown>) {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    [value].flat().map((each) => [name, `${each ?? ""}`]),
  );
  return String(new URLSearchParams(pairs.filter(([, value]) => value)));
}

/** The address of one of the phones' screens, from any page. */
export const inApp = (hash: string) => (document.documentElement.matches(".page-app") ? hash : pageAddress("") + hash);
