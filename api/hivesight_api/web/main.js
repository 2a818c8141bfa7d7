// Shows the view that the address names.
import { beeSheetView } from "./bee-sheet.js";
import { captureView, takeDropsAndPastes } from "./capture.js";
import { closeDialog, guarded, h, redraw } from "./dom.js";
import { resultView } from "./result.js";
import { setsView } from "./sets.js";
import { sheetView } from "./sheet.js";
import { t } from "./words.js";

const VIEWS = new Map(Object.entries({ photo: captureView, reading: resultView, sheet: sheetView, bees: beeSheetView, sets: setsView }));
const TABS = new Map(Object.entries({ sheet: "sheet", bees: "sheet", sets: "sets" }));
const main = document.querySelector("main");
let latest;

const show = guarded(async (event) => {
  const [name, id] = location.hash.slice(1).split("/");
  const tab = TABS.get(name) ?? "photo";
  const link = (each) => h("a", { href: `#${each}`, "aria-current": each === tab ? "page" : null, "data-key": each }, t(`tab.${each}`));
  redraw(document.querySelector("nav"), ...["photo", "sheet", "sets"].map(link));
  const mine = (latest = (VIEWS.get(name) ?? captureView)(id));
  const view = await mine;
  if (mine !== latest) return;
  redraw(main, view);
  if (event?.type !== "hashchange") return;
  closeDialog();
  main.focus();
  scrollTo(0, 0);
});

addEventListener("hashchange", show);
addEventListener("refresh", show);
takeDropsAndPastes();
show();
