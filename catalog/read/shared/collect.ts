// Follows the references of skills through a tree, and then those of each file that they reach.

import type { Finding } from "../../../schema/finding.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import type { SharedFile } from "../../../schema/manifest.ts";
import { getOrAdd, totalSize } from "../../base/collections.ts";
import { isWithin, joinPath } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import { hashed, LoopCache, type Unkeyed, unkeyed } from "../../cache/cached.ts";
import { findingOf, isWithholding, type TextLocation } from "../../model/finding.ts";
import type { RulePolicy } from "../../model/rule-policy.ts";
import type { DeadReference, Reference } from "../../model/written-paths.ts";
import type { TreeFile } from "../../tree/index.ts";
import { isInFixtures } from "../discover/in-folders.ts";
import { leftOut } from "../lint-rules/reader-rules.ts";
import { type Rule, rulesOn } from "../lint-rules/rule.ts";
import { checkFiles, runRules } from "../lint-rules/run-rules.ts";
import type { OpenFile } from "../open-file.ts";
import type { Plugins } from "../plugins/plugins.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import type { SkillRecord } from "../skill-record.ts";
import { comesAnyway, type DeadEnd, destinationOf, type Listing, listingAt } from "./destinations.ts";
import { type LoadedFile, loadFiles } from "./load-files.ts";
import { type FileReferences, isForAgents } from "./references.ts";

declare module "../lint-rules/rule.ts" {
  interface Subjects {
    deadReference: DeadReference;
  }
}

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

export interface Collected {
  /** Each comes after the file that names it. */
  files: (SharedFile & { source: TreeFile; owner?: string })[];
  findings: Finding[];
}

/** A reference in the file `from` that leads to a file or a folder. */
interface Step {
  path: string;
  from: string;
  at: TextLocation & { written: string };
}

/** All that decides where a skill's references lead. */
interface Start {
  skill: SkillRecord;
  pluginRoot?: string;
  source: Pick<SharingContext, "published" | "sharedFolders" | "rules">;
  known: Unkeyed<Known>;
}

/** What the skills of one plugin have found out, by path. They may all lead to the same hundreds of files. */
interface Known {
  listings: Map<string, Listing>;
  followed: Map<string, ReturnType<typeof follow>>;
}

interface Walk extends Collected, Start {
  pending: Step[];
  /** The steps that lead into another skill. */
  deferred: Set<Step>;
  queued: Set<string>;
  taken: Set<string>;
  bytes: number;
  isFull?: boolean;
}

export class Collector {
  readonly #context: SharingContext;
  readonly #loaded = new Map<TreeFile, LoadedFile>();
  readonly #knownByPlugin = new Map<string | undefined, Known>();
  readonly #owners = new Map<string, string | undefined>();
  #count = 0;

  constructor(context: SharingContext) {
    this.#context = context;
  }

  /** All skills take a step together, so that git is asked once for each step. */
  async collect(skills: readonly SkillRecord[]): Promise<Map<SkillRecord, Collected>> {
    const walks = await this.#start(skills.filter(({ references }) => references?.length));
    // Routes through another skill come last, so that a file which has a direct one stays when that skill is hidden.
    for (const isDirect of [true, false]) {
      for (let busy = walks; busy.length > 0; busy = busy.filter(({ pending }) => pending.length > 0)) {
        await this.#load(busy);
        for (const walk of busy) for (const step of walk.pending.splice(0)) this.#take(walk, step, isDirect);
      }
      for (const walk of walks) walk.pending = [...walk.deferred];
    }
    const { policy } = this.#context;
    return new Map(walks.map(({ skill, files, findings }) => [skill, { files, findings: policy.apply(findings) }]));
  }

  /** Where a skill's own references lead changes only with that skill, or when a file comes or goes. */
  async #start(skills: readonly SkillRecord[]): Promise<Walk[]> {
    if (skills.length === 0) return [];
    const { published, plugins, sharedFolders, rules, cacheAs } = this.#context;
    const source = hashed({ published, sharedFolders, rules });
    const cache = new LoopCache(cacheAs, rules.length);
    const walks: Walk[] = [];
    for (const skill of skills) {
      const pluginRoot = plugins.containing(skill.release.path)[0]?.path;
      const known = getOrAdd(this.#knownByPlugin, pluginRoot, () => ({ listings: new Map(), followed: new Map() }));
      const start = { skill, pluginRoot, source, known: unkeyed(known) };
      if (cacheAs) cache.startItem(skill.path);
      // A path that it names may be the secret for which it is withheld.
      const { steps, findings } = await cache.get(followOwn, start, {
        isStorable: () => !skill.findings.some(isWithholding),
      });
      const progress = { pending: [], deferred: new Set<Step>(), queued: new Set<string>(), taken: new Set<string>() };
      const walk = { ...start, ...progress, bytes: totalSize(skill.release.files), files: [], findings: [...findings] };
      queue(walk, steps);
      walks.push(walk);
    }
    cache.save();
    return walks;
  }

  /** What is wrong with another skill's file, or beyond it, is that skill's concern. So only a direct route gets findings. */
  #take(walk: Walk, step: Step, isDirect: boolean): void {
    const { published, allows } = this.#context;
    const refusals = new Set<string>();
    for (const path of listingOf(step.path, walk).files) {
      if (walk.isFull) break;
      if (walk.taken.has(path) || isWithin(path, walk.skill.path)) continue;
      const source = published.fileAt(path) as TreeFile;
      const owner = this.#ownerOf(source.path) ?? this.#ownerOf(path);
      const loaded = this.#loaded.get(source) as LoadedFile;
      if (!allows(walk.skill, { path, real: source.path, owner })) refusals.add("this catalog does not publish it");
      else if (isDirect && owner !== undefined) walk.deferred.add(step);
      else if (loaded.refusal !== undefined) refusals.add(loaded.refusal);
      else if (this.#hasRoom(walk, loaded.size) && (isDirect || !loaded.findings.some(isWithholding))) {
        const { digest, size, references, findings } = loaded;
        this.#count++;
        walk.bytes += size;
        walk.taken.add(path);
        walk.files.push({ path, digest, size, executable: source.executable, namedBy: step.from, source, owner });
        const file = { path, sourcePath: source.path, references };
        const followed = getOrAdd(walk.known.value.followed, path, () => follow(file, owner, walk));
        queue(walk, followed.steps);
        if (isDirect) walk.findings.push(...findings, ...check(file, followed.dead, walk));
      }
    }
    if (isDirect) for (const reason of refusals) walk.findings.push(refusalFinding(step, reason));
  }

  #hasRoom(walk: Walk, size: number): boolean {
    const omission = limitPassedBy(walk, size, this.#count);
    if (omission === undefined) return true;
    const message = `Some files that this skill names are not published with it: ${omission}.`;
    const hint = "Name single files in place of large folders.";
    walk.findings.push(findingOf(leftOut, { file: walk.skill.namedAt.file, message, omission, hint }));
    walk.isFull = true;
    return false;
  }

  async #load(walks: Walk[]): Promise<void> {
    const { published, policy, rules, cacheAs } = this.#context;
    const fileRules = rules.filter(({ id }) => id.startsWith("safety/") || id === "portability/lfs");
    const listings = new Set<Listing>();
    for (const walk of walks) for (const { path } of walk.pending) listings.add(listingOf(path, walk));
    const paths = [...listings].flatMap(({ files }) => files);
    const unread = paths.map((path) => published.fileAt(path) as TreeFile).filter((file) => !this.#loaded.has(file));
    // A skill's file is checked with that skill.
    const findingsIn = (file: OpenFile) =>
      this.#ownerOf(file.path) === undefined ? policy.apply(checkFiles([file], fileRules)) : [];
    for (const entry of await loadFiles(unread, published, findingsIn, cacheAs)) this.#loaded.set(...entry);
  }

  #ownerOf(path: string): string | undefined {
    return getOrAdd(this.#owners, path, () => {
      const folder = this.#context.published.skillFolderOf(path);
      return folder !== undefined && isInFixtures(folder) ? this.#ownerOf(folder) : folder;
    });
  }
}

function followOwn(start: Start): { steps: Step[]; findings: Finding[] } {
  const { path, references = [] } = start.skill;
  const followed = references.map((own) => {
    const file = { ...own, path: joinPath(path, own.path) };
    const { steps, dead } = follow(file, path, start);
    return { steps, findings: check(file, dead, start) };
  });
  return { steps: followed.flatMap(({ steps }) => steps), findings: followed.flatMap(({ findings }) => findings) };
}

function follow(file: FileReferences, skillFolder: string | undefined, start: Start) {
  const place = { ...surroundingsOf(start), file: file.path, skillFolder };
  const steps = new Map<string, Step>();
  const dead: (Reference & DeadEnd)[] = [];
  for (const reference of file.references) {
    const { written, line, column } = reference;
    const { path, dead: end = path ? listingOf(path, start).dead : undefined } = destinationOf(reference, place);
    if (path && !steps.has(path))
      steps.set(path, { path, from: file.path, at: { file: file.sourcePath, line, column, written } });
    if (end) dead.push({ ...reference, ...end });
  }
  return { steps: [...steps.values()], dead };
}

function check({ path, sourcePath }: FileReferences, dead: (Reference & DeadEnd)[], start: Start): Finding[] {
  const { skill, source } = start;
  if (dead.length === 0 || rulesOn("deadReference", source.rules).length === 0) return [];
  const reported = dead
    .filter(({ problem }) => problem === "in application" || isForAgents(path, skill.path, skill.release.entry))
    // In a plugin's own script, nothing says which skill's folder a variable holds.
    .filter(({ variable }) => variable !== "skill" || isWithin(path, skill.path))
    .filter((each) => !comesAnyway(each, skill, surroundingsOf(start)))
    .map((each) => ({ ...each, file: sourcePath, skill: skill.release }));
  return runRules(source.rules, "deadReference", reported);
}

function surroundingsOf({ skill, pluginRoot, source: { published, sharedFolders } }: Start) {
  return { published, pluginRoot, sharedFolders: skill.archive ? [] : sharedFolders };
}

function listingOf(path: string, start: Start): Listing {
  return getOrAdd(start.known.value.listings, path, () => listingAt(path, surroundingsOf(start)));
}

function queue({ pending, queued }: Walk, steps: Step[]): void {
  for (const step of steps) if (!queued.has(step.path) && queued.add(step.path)) pending.push(step);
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

/** Only what the author wrote is repeated, since the files in a folder may be hidden ones. */
function refusalFinding({ at: { written, ...location } }: Step, reason: string): Finding {
  const message = `A file that ${JSON.stringify(written)} names is not published with this skill: ${reason}.`;
  const omission = `${JSON.stringify(written)} is left out, since ${reason}`;
  return findingOf(leftOut, { ...location, message, hint: "Correct or remove the path.", omission });
}
