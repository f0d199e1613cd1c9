// Runs before the page is drawn, so that it never flashes in the wrong theme.
import { readSetting } from "./storage.ts";

document.documentElement.classList.add("has-scripts");
document.documentElement.dataset.theme = readSetting("theme") ?? "";
