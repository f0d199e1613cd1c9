// Follows the references of skills through a tree, and then those of each file that they reach.

import type { Finding } from "../../../schema/finding.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import type { SharedFile } from "../../../schema/manifest.ts";
import { totalSize } from "../../base/collections.ts";
import { isWithin, joinPath } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import { hashed, LoopCache } from "../../cache/cached.ts";
import { findingOf, isWithholding } from "../../model/finding.ts";
import type { RulePolicy } from "../../model/rule-policy.ts";
import type { TreeFile } from "../../tree/tree.ts";
import { isInFixtures } from "../discover/in-folders.ts";
import { leftOut } from "../lint-rules/reader-rules.ts";
import type { Rule } from "../lint-rules/rule.ts";
import { checkFiles } from "../lint-rules/run-rules.ts";
import type { Plugins } from "../plugins/plugins.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import type { SkillRecord } from "../skill-record.ts";
import { checkReferences, type Located } from "./check-references.ts";
import { type LoadedFile, loadFiles } from "./load-files.ts";
import { locate } from "./locate.ts";
import { climbs, type NamingFile, type Reference } from "./references.ts";

export interface SharingContext {
  published: PublishedTree;
  plugins: Plugins;
  sharedFolders: readonly string[];
  policy: RulePolicy;
  rules: readonly Rule[];
  /** Names the step in the cache. Without it, nothing is cached. */
  cacheAs?: string;
  /** A further condition on each file. `owner` is the folder of the other skill that has it. */
  allows(skill: SkillRecord, file: { path: string; real: string; owner?: string }): boolean;
}

export interface Gathered {
  /** Each comes after the file that names it. */
  files: (SharedFile & { source: TreeFile; owner?: string })[];
  findings: Finding[];
}

/** A file that has been named, and is yet to be read. */
interface Step {
  path: string;
  source: TreeFile;
  owner?: string;
  by: Omit<NamingFile, "references">;
  reference: Reference;
  /** Whether it is another skill's, or was reached through one. What is wrong with it is then that skill's concern. */
  isIndirect: boolean;
}

/** Where the references of one file lead, and the findings about the rest. */
interface Followed {
  by: Step["by"];
  found: { reference: Reference; files: string[] }[];
  findings: Finding[];
}

/** All that decides where a skill's references lead. */
interface Start {
  skill: SkillRecord;
  pluginRoot?: string;
  isRootPlugin: boolean;
  source: Pick<SharingContext, "published" | "sharedFolders" | "rules">;
}

interface Walk extends Gathered, Start {
  pending: Step[];
  seen: Set<string>;
  bytes: number;
}

export class Gatherer {
  readonly #context: SharingContext;
  readonly #loaded = new Map<TreeFile, LoadedFile>();
  readonly #located = new Map<string, Located[]>();
  #count = 0;

  constructor(context: SharingContext) {
    this.#context = context;
  }

  /** All skills take a step together, so that git is asked once for each step. */
  async gather(skills: readonly SkillRecord[]): Promise<Map<SkillRecord, Gathered>> {
    const walks = await this.#start(skills.filter(({ naming }) => naming?.length));
    // Direct routes come first, so that a file which has one stays when another skill is hidden.
    for (const isIndirect of [false, true]) {
      for (;;) {
        const steps = walks.map((walk) => takeSteps(walk, isIndirect));
        if (steps.every(({ length }) => length === 0)) break;
        await this.#load(steps.flat().map(({ source }) => source));
        for (const [index, walk] of walks.entries()) for (const step of steps[index] ?? []) this.#take(walk, step);
      }
    }
    return new Map(
      walks.map(({ skill, files, findings }) => [skill, { files, findings: this.#context.policy.apply(findings) }]),
    );
  }

  /** Where a skill's own references lead changes only with that skill, or when a file comes or goes. */
  async #start(skills: readonly SkillRecord[]): Promise<Walk[]> {
    const { published, plugins, sharedFolders, rules, cacheAs } = this.#context;
    const source = hashed({ published, sharedFolders, rules });
    const cache = new LoopCache(cacheAs, rules.length);
    const walks: Walk[] = [];
    for (const skill of skills) {
      const pluginRoot = plugins.holding(skill.release.path)[0]?.path;
      const isRootPlugin = pluginRoot !== undefined && published.repositoryRoots.includes(pluginRoot);
      const start = { skill, pluginRoot, isRootPlugin, source };
      const bytes = totalSize(skill.release.files);
      const walk: Walk = { ...start, bytes, files: [], findings: [], pending: [], seen: new Set() };
      if (cacheAs) cache.startItem(skill.path);
      // A path that it names may be the secret for which it is withheld.
      const isStorable = () => !skill.findings.some(isWithholding);
      for (const followed of await cache.get(followOwn, start, { isStorable })) this.#queue(walk, followed, false);
      walks.push(walk);
    }
    cache.save();
    return walks;
  }

  #take(walk: Walk, step: Step): void {
    const { path, source, owner, by, isIndirect } = step;
    const loaded = this.#loaded.get(source) as LoadedFile;
    if (loaded.refusal !== undefined) {
      leaveOut(walk, step, loaded.refusal);
      return;
    }
    const limit = limitPassedBy(walk, loaded.size, this.#count);
    if (limit) {
      walk.pending = [];
      // Once is enough, and it concerns this skill however the file was reached.
      if (!walk.findings.some(({ omission }) => omission === limit))
        walk.findings.push(limitFinding(walk.skill, limit));
      return;
    }
    if (isIndirect && loaded.findings.some(isWithholding)) return;
    if (!isIndirect) walk.findings.push(...loaded.findings);
    const { digest, size, references } = loaded;
    this.#count++;
    walk.bytes += size;
    walk.files.push({ path, digest, size, executable: source.executable, namedBy: by.path, source, owner });
    const file = { path, sourcePath: source.path, references };
    const key = JSON.stringify([path, walk.pluginRoot]);
    const located = this.#located.get(key) ?? locateAll(file, owner, walk);
    this.#located.set(key, located);
    this.#queue(walk, follow(file, located, walk, isIndirect), isIndirect);
  }

  #queue(walk: Walk, { by, found, findings }: Followed, isIndirect: boolean): void {
    const { published, allows } = this.#context;
    walk.findings.push(...findings);
    for (const { reference, files } of found) {
      for (const path of files) {
        if (walk.seen.has(path) || isWithin(path, walk.skill.path)) continue;
        const source = published.fileAt(path) as TreeFile;
        const owner = this.#ownerOf(source.path) ?? this.#ownerOf(path);
        const step = { path, source, owner, by, reference, isIndirect: isIndirect || owner !== undefined };
        if (allows(walk.skill, { path, real: source.path, owner })) walk.pending.push(step);
        else leaveOut(walk, { ...step, isIndirect }, "this catalog does not publish it");
      }
    }
  }

  async #load(files: TreeFile[]): Promise<void> {
    const { published, policy, rules } = this.#context;
    const fileRules = rules.filter(({ id }) => id.startsWith("safety/") || id === "portability/lfs");
    const unread = files.filter((file) => !this.#loaded.has(file));
    // A skill's file is checked with that skill.
    const loaded = await loadFiles(unread, published, (file) =>
      this.#ownerOf(file.path) === undefined ? policy.apply(checkFiles([file], fileRules)) : [],
    );
    for (const entry of loaded) this.#loaded.set(...entry);
  }

  #ownerOf(path: string): string | undefined {
    const folder = this.#context.published.skillFolderOf(path);
    return folder !== undefined && isInFixtures(folder) ? this.#ownerOf(folder) : folder;
  }
}

function followOwn(start: Start): Followed[] {
  const { path, naming = [] } = start.skill;
  const files = naming.map((file) => ({ ...file, path: joinPath(path, file.path) }));
  return files.map((file) => follow(file, locateAll(file, path, start), start));
}

function follow(by: NamingFile, located: Located[], start: Start, isIndirect = false): Followed {
  return {
    by: { path: by.path, sourcePath: by.sourcePath },
    found: located.flatMap(({ reference, destination }) =>
      destination.status === "found" ? { reference, files: destination.files } : [],
    ),
    findings: isIndirect ? [] : checkReferences(by, located, start, start.source.published, start.source.rules),
  };
}

function locateAll({ path, references }: NamingFile, skillFolder: string | undefined, start: Start): Located[] {
  const { skill, pluginRoot, isRootPlugin, source } = start;
  const sharedFolders = skill.archive ? [] : source.sharedFolders;
  const around = { published: source.published, file: path, skillFolder, pluginRoot, isRootPlugin, sharedFolders };
  const isAlone = pluginRoot === undefined && sharedFolders.length === 0;
  const relevant = isAlone ? references.filter((reference) => !isProjectPath(reference)) : references;
  return relevant.flatMap((reference) => locate(reference, around).map((destination) => ({ reference, destination })));
}

/** With no plugin or shared folder for it to lead into, a bare path in code is one in the user's project. */
function isProjectPath({ form, variable, path }: Reference): boolean {
  return form === "code" && (variable === undefined || variable === "script") && !climbs(path);
}

/** Takes the walk's next steps of one kind, one for each file. */
function takeSteps(walk: Walk, isIndirect: boolean): Step[] {
  const steps = walk.pending.filter((step) => step.isIndirect === isIndirect);
  walk.pending = walk.pending.filter((step) => step.isIndirect !== isIndirect);
  return steps.filter(({ path }) => !walk.seen.has(path) && walk.seen.add(path));
}

function limitPassedBy({ files, bytes }: Walk, size: number, inAll: number): string | undefined {
  if (inAll >= limits.sharedFilesInAll) {
    return `the skills of its source name more than the limit of ${counted(limits.sharedFilesInAll, "file")} in all`;
  }
  if (files.length >= limits.sharedFiles)
    return `it names more than the limit of ${counted(limits.sharedFiles, "shared file")}`;
  if (bytes + size <= limits.skillBytes) return undefined;
  return `with its shared files it is past the limit of ${formatBytes(limits.skillBytes)} in all`;
}

function limitFinding({ namedAt }: SkillRecord, omission: string): Finding {
  const message = `Some files that this skill names are not published with it: ${omission}.`;
  return findingOf(leftOut, {
    file: namedAt.file,
    message,
    omission,
    hint: "Name single files in place of large folders.",
  });
}

/** Only what the author wrote is repeated, since the files in a folder may be hidden ones. */
function leaveOut(walk: Walk, { by, reference: { written, line, column }, isIndirect }: Step, reason: string): void {
  if (isIndirect) return;
  const message = `A file that ${JSON.stringify(written)} names is not published with this skill: ${reason}.`;
  const omission = `${JSON.stringify(written)} is left out, since ${reason}`;
  const hint = "Correct or remove the path.";
  walk.findings.push(findingOf(leftOut, { file: by.sourcePath, line, column, message, hint, omission }));
}
