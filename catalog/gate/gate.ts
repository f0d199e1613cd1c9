import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Finding } from "../../schema/finding.ts";
import { MANIFEST_FILE } from "../../schema/names.ts";
import { pathFrom } from "../base/disk-paths.ts";
import { UsageError, UserError } from "../base/errors.ts";
import { isWithin } from "../base/paths.ts";
import { isUrl } from "../base/repository-url.ts";
import { lintTree } from "../lint/lint-source.ts";
import type { AddPast } from "../lint/match-withdrawals.ts";
import { withoutSecrets } from "../model/secret-patterns.ts";
import type { OpenOptions } from "../sources/source.ts";
import { type CatalogPart, catalogPartAt, configuredAbove, warningsOfConfigsAbove } from "../sources/tree/find-root.ts";
import { listWorkingTree } from "../sources/tree/working-tree.ts";
import type { Tree } from "../tree/index.ts";
import { onceForEachCause } from "./causes.ts";
import type { Base } from "./change/base.ts";
import { overlaps, type Report, type Target } from "./report.ts";
import { skippedTrackedFiles } from "./tracked-files.ts";

interface GateOptions extends Pick<OpenOptions, "onWarning" | "onProgress"> {
  /** A branch, tag or commit. Only what differs from it can fail. */
  base?: string;
  /** Also fetch the additional sources, and list their findings. */
  sources?: boolean;
  /** The path is the current folder, and nobody named it. */
  isDefault?: boolean;
  /** Runs on each target before it is read. */
  prepare?(target: CatalogPart): Promise<void>;
}

const NO_OWN_SKILLS =
  "This catalog has no skills of its own, and additional sources are checked only with --sources or --base.";

/** Lints files on disk, or a source that is opened as any command opens one: a URL, a manifest or FOLDER#REF. */
export async function lint(path: string, options: GateOptions = {}): Promise<Report> {
  const { base, prepare, sources, onWarning, onProgress } = options;
  const isRemote = existsSync(path) ? basename(path) === MANIFEST_FILE : isUrl(path) || path.includes("#");
  if (isRemote && (base !== undefined || prepare)) {
    throw new UsageError("--base and --fix need a folder.", "Clone the source first.");
  }
  const own = isRemote ? undefined : await lintPath(path, options);
  if (own && !sources) return own;
  const { lintSource } = await import("./sources/published-findings.ts");
  return lintSource(own ?? path, { onWarning, onProgress });
}

/** Lints a catalog on disk, or a part of one. */
export async function lintPath(path: string, options: GateOptions = {}): Promise<Report> {
  const target = catalogPartAt(path);
  const named = join(target.root, target.within);
  const isFolder = statSync(named).isDirectory();
  const above = warningsOfConfigsAbove(isFolder ? named : dirname(named));
  const withNotes = (report: Report, ...more: string[]) => ({ ...report, notes: [...above, ...more, ...report.notes] });
  const isNamed = !options.isDefault && target.within === "";
  const report = { ...(await lintTarget({ ...target, isNamed }, options)), isNamed };
  if (!isEmpty(report)) return withNotes(report);

  // A draft that the catalog excludes or git ignores is still worth checking when it is named.
  const catalog = isFolder ? configuredAbove(named) : undefined;
  if (isFolder && (target.within !== "" || catalog)) {
    const alone = await lintTarget({ root: named, within: "", isPreview: true }, options);
    const note = `The catalog in ${catalog ?? target.root} serves nothing from ${pathFrom(catalog ?? target.root, named)}, so it is checked on its own.`;
    if (!isEmpty(alone)) return withNotes(alone, note);
  }
  throw new UserError(`There are no skills in ${named}; a skill is a folder with a SKILL.md.`);
}

async function lintTarget(target: Target, { base, prepare }: GateOptions): Promise<Report> {
  await prepare?.(target);
  const { tree: listed, git } = await listWorkingTree(target.root);
  const tree = git ? { ...listed, files: [...listed.files, ...(await skippedTrackedFiles(target.root))] } : listed;
  if (base === undefined) return runGate(target, tree);
  const { baseOfWorkingTree } = await import("./change/base.ts");
  return runGate(target, tree, await baseOfWorkingTree(target.root, tree, base));
}

/** Lints one state of a catalog: as a whole, or as a change to a base. */
export async function runGate(target: Target, tree: Tree, base?: Base): Promise<Report> {
  const { root, within, isPreview } = target;
  const addPast: AddPast = async (named, loaded) =>
    (await import("../history/with-all-states.ts")).withAllStates(root, named, loaded);
  const linted = await lintTree(tree, { isPreview, addPast });
  if (within === "" && linted.config.sources.some(({ groups }) => groups)) {
    await (await import("../sources/open-catalog.ts")).checkRestrictedSources(root);
  }
  const skills = linted.skills.filter((skill) => overlaps(skill, within));
  // A link can bring a skill files from elsewhere.
  const own = skills.filter(({ path }) => isWithin(path, within)).flatMap(({ findings = [] }) => findings);
  const linkedFiles = new Set(own.map(({ file }) => file));
  const isShown = ({ file }: Finding) => isWithin(file, within) || linkedFiles.has(file);
  // A secret can be in a file's name too.
  const withSafeName = (finding: Finding) => ({ ...finding, file: withoutSecrets(finding.file) });
  const shown = (findings: Finding[]) => onceForEachCause(findings.filter(isShown).map(withSafeName), linted.skills);
  const hasOnlySources = within === "" && skills.length === 0 && linted.config.sources.length > 0;
  const notes = [...linted.warnings, ...(hasOnlySources ? [NO_OWN_SKILLS] : [])];
  const scores = async () => (await import("./scores.ts")).scoresOf(skills, linted.read, linted.reading.records);
  if (!base) return { root, skills, scores, findings: shown(linted.findings), notes };

  const { reviewChange } = await import("./change/review-change.ts");
  const review = await reviewChange(base, linted, target, shown);
  return { root, skills, scores, ...review, notes: [...notes, ...review.notes] };
}

function isEmpty({ skills, findings, notes, change }: Report): boolean {
  const lists = [skills, findings, change?.skills, change?.plugins, change?.existing];
  return !notes.includes(NO_OWN_SKILLS) && lists.every((list) => !list?.length);
}
