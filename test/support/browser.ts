import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The headless shell opens a page in a fraction of the time, since it makes no window around it. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome.exe"];

const executablePath = NAMES.flatMap((name) =>
  (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
).find((file) => existsSync(file));

/** For `describe.skipIf`. Under CI nothing is skipped, so that a missing browser fails. */
export const lacksBrowser = !executablePath && process.env.CI !== "true";
if (lacksBrowser) process.stderr.write("Browser tests are skipped: there is no Chromium on PATH.\n");

export function launchBrowser() {
  if (!executablePath) throw new Error(`Browser tests need Chromium: none of ${NAMES.join(", ")} is on PATH.`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
