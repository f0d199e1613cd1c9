import type { Finding } from "../../schema/finding.ts";
import type { Plugin, Skill, Unavailable } from "../../schema/manifest.ts";
import { groupBy, nonEmpty } from "../base/collections.ts";
import { compareText } from "../base/text.ts";
import { inOrder, isWithholding, mattersInAnyFile } from "../model/finding.ts";
import type { FileLocation } from "../tree/index.ts";
import { assignIds } from "./assign-ids.ts";
import { type Candidate, ownersOf } from "./discover/in-folders.ts";
import { discoverAll } from "./discover/index.ts";
import { nameFor } from "./frontmatter/fields.ts";
import type { Rule } from "./lint-rules/rule.ts";
import { type LoadedTree, searchPathsOf } from "./load-tree.ts";
import type { PluginFile } from "./plugins/declarations.ts";
import { inPlugin, Plugins } from "./plugins/plugins.ts";
import { type RecordOptions, readRecords } from "./read-records.ts";
import { referenceSearchFor } from "./shared/references.ts";
import { isSearched, sharedFoldersOf, shareFiles, withShare } from "./shared/share.ts";
import { inclusionsOf, locatorsOf, ownerOf, type SkillRecord } from "./skill-record.ts";

interface ReadOptions extends Pick<RecordOptions, "runsOf"> {
  /** The folder that the user asked for, when it is only a part of the tree. */
  subfolder?: string;
  rules: readonly Rule[];
  onProgress?(done: number, total: number): void;
}

export interface ReadResult {
  /** In order of id, each with its own findings. */
  skills: Skill[];
  /** Read, but not to be served: each has a safety error among its findings. */
  withheld: Skill[];
  /** Each skill as it was read, copies included. */
  records: SkillRecord[];
  unreadable: Unavailable[];
  /** Unreadable too, but another folder serves the same id. */
  shadowed: Unavailable[];
  /** Every plugin, even one with no skills. */
  plugins: Plugin[];
  /** The plugin manifests and marketplaces that they were read from. */
  pluginFiles: readonly PluginFile[];
  /** All of them, in order of file and line. */
  findings: Finding[];
  /** Where the content with each digest is. */
  locators: Map<string, FileLocation>;
}

/** The one reader: any tree of files becomes skills and findings, a batch of bytes at a time. */
export async function readTree(loaded: LoadedTree, options: ReadOptions): Promise<ReadResult> {
  const { config, policy, published } = loaded;
  const { onProgress, runsOf } = options;
  const rules = options.rules.filter((rule) => policy.severityOf(rule) !== "off");
  const plugins = await Plugins.read(published);
  const found = await discoverAll(published, searchPathsOf(loaded, options.subfolder));
  const sharedFolders = sharedFoldersOf(config);
  const references = referenceSearchFor(plugins.all.length > 0 || sharedFolders.length > 0, rules);
  const onlyOwners = new Set(ownersOf(published, found.candidates));
  const findings = policy.apply(found.findings);
  const unreadable: Unavailable[] = [];
  const read = new Map<SkillRecord, Candidate>();
  const records: SkillRecord[] = [];

  const candidates = [...found.candidates, ...onlyOwners];
  for await (const result of readRecords(candidates, { policy, rules, references, runsOf, cacheAs: "skills" })) {
    const { candidate, record } = result;
    if (record) records.push(record);
    if (onlyOwners.has(candidate)) continue;
    if (record) {
      read.set(record, candidate);
    } else {
      for (const finding of result.findings) findings.push(finding);
      const path = candidate.archive ?? candidate.path;
      unreadable.push({ id: nameFor(candidate), path, cause: "unreadable", reason: result.refusal });
    }
    onProgress?.(read.size + unreadable.length, found.candidates.length);
  }

  const shares = await shareFiles(records, {
    published,
    plugins,
    sharedFolders,
    policy,
    rules,
    cacheAs: "references",
    allows: (_, { owner }) => owner === undefined || isSearched(owner, config, published),
  });
  const owners = new Map(records.map((record) => [record.path, ownerOf(record, shares.get(record)?.findings)]));
  const readShares = [...read.keys()].flatMap((record) => shares.get(record) ?? []);

  const assigned = assignIds(
    [...read.keys()],
    options.subfolder,
    (path) => plugins.containing(path)[0]?.name,
    (record) => shares.get(record)?.shared,
  );
  for (const record of read.keys()) {
    const isUnserved = record.archive !== undefined && !assigned.ids.has(record);
    for (const finding of [...record.findings, ...(shares.get(record)?.findings ?? [])]) {
      if (!isUnserved || mattersInAnyFile(finding.rule, finding.severity)) findings.push(finding);
    }
  }
  // A skill with an invalid name goes by its folder's. If that one is shared, fixing the name fixes both.
  const misnamed = new Set(
    findings.flatMap(({ rule, severity, file }) => (rule === "spec/name" && severity === "error" ? file : [])),
  );
  const aboutNames = policy.apply(assigned.findings).filter(({ file }) => !misnamed.has(file));
  const byFile = groupBy(aboutNames, ({ file }) => file);
  const all = [...assigned.ids]
    .map(([record, { id, otherPaths }]): Skill => {
      const own = inOrder([...record.findings, ...(byFile.get(record.namedAt.file) ?? [])]);
      const includes = inclusionsOf(read.get(record) as Candidate, owners);
      const release = inPlugin(record.release, plugins.containing(record.release.path)[0]);
      const skill = { id, ...release, otherPaths, includes, findings: nonEmpty(own) };
      return withShare(skill, shares.get(record));
    })
    .sort((a, b) => compareText(a.id, b.id));
  const ids = new Set(all.map(({ id }) => id));
  return {
    skills: all.filter((skill) => !skill.findings?.some(isWithholding)),
    withheld: all.filter((skill) => skill.findings?.some(isWithholding)),
    records: [...read.keys()],
    unreadable: unreadable.filter(({ id }) => !ids.has(id)),
    shadowed: unreadable.filter(({ id }) => ids.has(id)),
    plugins: await plugins.describe(all),
    pluginFiles: plugins.files,
    findings: inOrder([...findings, ...aboutNames]),
    locators: new Map([
      ...readShares.flatMap((share) => share.locators),
      ...[...read].flatMap(([record, candidate]) => locatorsOf(candidate, record)),
    ]),
  };
}
