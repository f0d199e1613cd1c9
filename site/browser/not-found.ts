import type { Directory } from "../search/directory.ts";
import { DIRECTORY_FILE, fetchJson } from "../search/files.ts";
import { root } from "./page.ts";

/** The files of a skill or a version that is gone have no pages. Their addresses lead to the page that says why. */
export async function explainMissingPage(): Promise<void> {
  if (!document.querySelector("#not-found")) return;
  const path = location.pathname.slice(root.pathname.length);
  const directory = await fetchJson<Directory>(DIRECTORY_FILE, root).catch(() => undefined);
  const isBelow = (page: string) => path !== page && path.startsWith(page.includes("/-/") ? page : `${page}-/`);
  // The changes that lead to a version are below the version before it.
  const isChangesTo = (page: string) => path !== page && path.replace(/[^/]+\/changes\//, "") === page;
  const explanation = directory?.unavailablePages.find((page) => isBelow(page) || isChangesTo(page));
  if (explanation) location.replace(new URL(explanation, root));
}
