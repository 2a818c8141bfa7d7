// Starts the phone's page or the set-up view, whichever the address names.
import { find, guarded } from "../dom.js";
import { phonePage } from "./phone.js";
import { setupPage } from "./setup.js";

guarded(location.pathname.endsWith("/setup") ? setupPage : phonePage)(find("main"));
