// Starts the page that the address names.
import { guarded } from "../dom.js";
import { refereePage } from "./referee.js";
import { overlayPage, spectatorPage } from "./spectators.js";

const name = location.pathname.slice(1);
document.documentElement.className = `page-${name}`;
document.querySelector("header").hidden = name === "overlay";
guarded({ referee: refereePage, live: spectatorPage, overlay: overlayPage }[name])(document.querySelector("main"));
