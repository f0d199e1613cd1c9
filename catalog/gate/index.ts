export { baseOf } from "./change/base.ts";
export { fromWorkingDirectory } from "./formats/display-paths.ts";
export { type Format, formats } from "./formats/index.ts";
export { render } from "./formats/text.ts";
export { lint, runGate } from "./gate.ts";
export { suggestRequires } from "./mentions.ts";
export { fails, type Report } from "./report.ts";
