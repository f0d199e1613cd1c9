import { compareText } from "../../base/text.ts";
import { capabilitiesOf } from "../../lint/capabilities/index.ts";
import { openPlugin, type PluginFolder } from "../../lint/plugin-folders.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import { changedFiles } from "./pairs.ts";
import { capabilityChangeOf, type PluginSummary } from "./summary.ts";

export async function summarizePlugins(past: readonly PluginFolder[], present: readonly PluginFolder[]) {
  const gone = new Set(past.filter(({ path }) => !present.some((plugin) => plugin.path === path)));
  const summaries: PluginSummary[] = [];
  for (const after of present) {
    const before = past.find(({ path }) => path === after.path) ?? [...gone].find(({ name }) => name === after.name);
    if (before) gone.delete(before);
    if (before && listingOf(before) === listingOf(after)) continue;
    const [old, fresh] = [before && (await openPlugin(before)), await openPlugin(after)];
    const changed = changedFiles(old?.files, fresh.files).filter((path) => !fresh.skips(path));
    const change = capabilityChangeOf(old && capabilitiesOf(old), capabilitiesOf(fresh), changed);
    const isWorthALine = change.gains.length + changed.length > 0;
    if (isWorthALine) summaries.push({ ...identityOf(after), status: before ? "changed" : "added", ...change });
  }
  for (const before of gone) summaries.push({ ...identityOf(before), status: "removed", gains: [], rewritten: [] });
  return summaries.sort((a, b) => compareText(a.name, b.name));
}

function identityOf({ kind, name, path }: PluginFolder) {
  return { kind, name: withoutSecrets(name), path: withoutSecrets(path) };
}

/** Equal only if the content is, and known without reading any. */
function listingOf({ files, marketplaceEntries }: PluginFolder): string {
  const listed = files.map(({ path, executable, locator: at }) => [path, executable, "oid" in at ? at.oid : at]);
  return JSON.stringify([listed, marketplaceEntries]);
}
