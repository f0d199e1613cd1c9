import type { Catalog } from "../../model/catalog.ts";
import type { Output } from "../output.ts";
import { discoveryIndexes } from "./discovery.ts";
import { llmsText } from "./llms.ts";
import { MARKETPLACE_FILE, marketplaceOf } from "./marketplace.ts";

/** Writes what other programs read. `catalog` is as published, with its archives. */
export async function publishChannels(
  catalog: Catalog,
  output: Pick<Output, "write">,
  onNote?: (note: string) => void,
): Promise<void> {
  const { manifest } = catalog;
  const marketplace = marketplaceOf(manifest);
  const documents = [...(await discoveryIndexes(catalog)), [MARKETPLACE_FILE, marketplace] as const];
  for (const [path, value] of documents) output.write(path, `${JSON.stringify(value)}\n`);
  output.write("llms.txt", llmsText(manifest));
  // Without it, GitHub Pages deployed from a branch runs Jekyll, which drops .well-known.
  output.write(".nojekyll", "");
  if (marketplace.plugins.length === 0 && manifest.skills.length > 0) {
    onNote?.(`${MARKETPLACE_FILE} lists no skill, since Claude Code needs an https:// address; give one with --url.`);
  }
}
