// Starts the page that the address names. Each loads only its own scripts.
import { find, guarded } from "../dom.js";

const PAGES = {
  referee: async () => (await import("./referee.js")).refereePage,
  print: async () => (await import("./print.js")).printPage,
  table: async () => (await import("./table.js")).tablePage,
  live: async () => (await import("./spectators.js")).spectatorPage,
  overlay: async () => (await import("./spectators.js")).overlayPage,
};

const name = location.pathname.split("/").at(-1) ?? "";
document.documentElement.className = `page-${name}`;
find("header").hidden = name === "overlay";
guarded(async () => (await PAGES[name]())(find("main")))();
