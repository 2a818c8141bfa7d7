// What this browser's link allows on this server, so that the page offers nothing that would be refused.
import { ask } from "../server.js";

const server = await ask("GET", "server").catch(() => null);
const role = server?.role ?? "owner";

export const guestLimits = role === "guest" ? server?.guest_limits : null;

export const may = {
  /** It reaches every match, photo and set. A link to one match does not. */
  browse: ["owner", "guest"].includes(role),
  write: role !== "watch",
  /** It holds the server's own key, and so can pass it on. */
  host: role === "owner",
};
