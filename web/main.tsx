// Starts the page that the address names. A phone at home loads nothing of the hall's.
import { type ComponentType, render } from "preact";
import { openApp } from "./home/App";
import { Overlays } from "./shared/sheets";
import { loadWords } from "./shared/words";

const PAGES: Record<string, () => Promise<{ default: ComponentType }>> = {
  referee: () => import("./desk/Referee"),
  print: () => import("./desk/Print"),
  live: () => import("./hall/Spectators"),
  overlay: () => import("./hall/Overlay"),
  table: () => import("./hall/TablePhone"),
  camera: () => import("./camera/Phone"),
  setup: () => import("./camera/Setup"),
};

const name = location.pathname.split("/").at(-1) ?? "";
document.documentElement.className = `page-${name in PAGES ? name : "app"}`;
Promise.all([PAGES[name]?.().then((page) => page.default) ?? openApp(), loadWords()]).then(([Page]) =>
  render([<Page key="page" />, <Overlays key="overlays" />], document.body),
);
