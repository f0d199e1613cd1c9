// Two states of one additional source, compared as the gate compares the catalog's own skills.

import type { Skill, Unavailable } from "../../../schema/manifest.ts";
import { joinPath } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import { lintPlugins } from "../../lint/lint-plugins.ts";
import { lintServed } from "../../lint/lint-skill.ts";
import { asCloned, listPluginFolders, type PluginFolder } from "../../lint/plugin-folders.ts";
import { safetyRules } from "../../lint/rules/safety/index.ts";
import { Catalog } from "../../model/catalog.ts";
import { inOrder } from "../../model/finding.ts";
import { idsOf } from "../../model/resolve.ts";
import { checkFiles } from "../../read/lint-rules/run-rules.ts";
import { loadTree } from "../../read/load-tree.ts";
import { openFiles } from "../../read/open-file.ts";
import { openIndex } from "../../sources/open-index.ts";
import type { OpenSource } from "../../sources/source.ts";
import { existingAmong, passageAt, type Quoted, withPassages } from "../change/new-findings.ts";
import { type Pair, statusOf } from "../change/pairs.ts";
import { summarizePlugins } from "../change/plugins.ts";
import { newlySharedBetween, summarizeSkills } from "../change/summary.ts";

/** Ids and plugin names come back with the scope. Without a `past`, everything is new. */
export async function compareSource(scope: string, past: OpenSource | undefined, present: OpenSource) {
  const after = new Catalog(present, openIndex);
  const before = past ? new Catalog(past, openIndex) : after;
  const pairs = pairById(past ? before.skills : [], after.skills).filter((pair) => statusOf(pair) !== "unchanged");
  const [oldPlugins, newPlugins] = [await pluginsOf(past), await pluginsOf(present)];
  const old = [...(await safetyFindings(before, pairs, "before")), ...oldPlugins.findings];
  const fresh = [...(await safetyFindings(after, pairs, "after")), ...newPlugins.findings];
  const existing = existingAmong(old, fresh);

  const inScope = (skill: Skill) => ({ ...skill, id: joinPath(scope, skill.id) });
  const scoped = pairs.map(
    (pair) => ({ before: pair.before && inScope(pair.before), after: pair.after && inScope(pair.after) }) as Pair,
  );
  const plugins = await summarizePlugins(oldPlugins.folders, newPlugins.folders);
  const wasWithheld = new Set(withheldIn(past).map(({ id }) => id));
  return {
    skills: await summarizeSkills(scoped, before.readFiles.bind(before), after.readFiles.bind(after)),
    plugins: plugins.map((plugin) => ({ ...plugin, name: joinPath(scope, plugin.name) })),
    newlyShared: newlySharedBetween(past ? before.skills : [], after.skills).map(({ path, skills }) => ({
      path: joinPath(scope, path),
      skills: skills.map((id) => joinPath(scope, id)),
    })),
    /** New `safety/` findings, at the default severities and with paths in the source. Its style is not ours to fix. */
    findings: inOrder(fresh.map(({ finding }) => finding).filter((finding) => !existing.has(finding))),
    withheld: withheldIn(present).filter(({ id }) => !wasWithheld.has(id)),
  };
}

export function withheldIn(source: Pick<OpenSource, "manifest"> | undefined): Unavailable[] {
  return source?.manifest.unavailable.filter(({ cause, version }) => cause === "withheld" && !version) ?? [];
}

function pairById(past: readonly Skill[], present: readonly Skill[]): Pair[] {
  const gone = new Map(past.map((skill) => [skill.id, skill]));
  const pairs = present.map((after): Pair => {
    const id = idsOf(after).find((each) => gone.has(each)) ?? after.id;
    const before = gone.get(id);
    gone.delete(id);
    return { before, after };
  });
  const removed = [...gone.values()].sort((a, b) => compareText(a.id, b.id));
  return [...pairs, ...removed.map((before) => ({ before }))];
}

/** Found afresh, since the source's own config or manifest could have silenced them. */
async function safetyFindings(catalog: Catalog, pairs: Pair[], when: keyof Pair): Promise<Quoted[]> {
  const quoted: Quoted[] = [];
  for (const skill of pairs.flatMap((pair) => pair[when] ?? [])) {
    const own = skill.files.map((file) => ({ ...file, path: joinPath(skill.path, file.path) }));
    const shared = await catalog.readFiles(skill.shared ?? []);
    const findings = [...(await lintServed(catalog, skill)), ...checkFiles(openFiles(shared), safetyRules)];
    for (const finding of findings.filter(({ rule }) => rule.startsWith("safety/"))) {
      const file = [...own, ...shared].find(({ path }) => path === finding.file);
      quoted.push({ finding, passage: file && passageAt(await catalog.readFile(file), finding.line) });
    }
  }
  return quoted;
}

/** Those that the catalog lists, and so tells people to install. A manifest does not have their files. */
async function pluginsOf(source: OpenSource | undefined): Promise<{ folders: PluginFolder[]; findings: Quoted[] }> {
  const listed = new Set(source?.manifest.plugins?.map(({ path }) => path));
  if (!source?.tree || listed.size === 0) return { folders: [], findings: [] };
  const { tree, manifest } = source;
  const loaded = await loadTree(tree);
  // No other check sees a withdrawn skill, though whoever installs its plugin gets it.
  const withdrawn = new Set(
    manifest.unavailable.flatMap(({ cause, path }) => (cause === "withdrawn" ? (path ?? []) : [])),
  );
  for (const { path } of manifest.skills) withdrawn.delete(path);
  const checked = loaded.skillPaths.filter((path) => !withdrawn.has(path));
  const all = await listPluginFolders(asCloned(tree, loaded), loaded.published, checked);
  const folders = all.filter(({ path }) => listed.has(path));
  return { folders, findings: await withPassages({ tree, findings: await lintPlugins(folders, safetyRules) }) };
}
