import type { Config } from "../../../schema/config.ts";
import { FILES_URL } from "../../../schema/content-url.ts";
import { MANIFEST_VERSION, type Manifest, type Skill } from "../../../schema/manifest.ts";
import { isWithin } from "../../base/paths.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import { compareText } from "../../base/text.ts";
import { type GitLocation, runGit } from "../../git/index.ts";
import { isoDate } from "../../history/log.ts";
import { type HistoryRequest, readHistory } from "../../history/read-history.ts";
import { withCapabilities } from "../../lint/capabilities/plugin.ts";
import { lfs } from "../../lint/rules/portability/lfs.ts";
import { safetyRules } from "../../lint/rules/safety/index.ts";
import { allFilesOf } from "../../model/disk-layout.ts";
import { packOf } from "../../model/plugins/plugins.ts";
import { hideReleases } from "../../model/publishing/hide-releases.ts";
import { storedReleasesOf } from "../../model/shared-files.ts";
import { type LoadedTree, type LoadOptions, loadTree } from "../../read/load-tree.ts";
import { followExcludes } from "../../read/publishing/earlier-digests.ts";
import { rulesForServing } from "../../read/read-records.ts";
import { readTree } from "../../read/read-tree.ts";
import { upstreamOf } from "../../read/upstream.ts";
import type { FileLocation, Tree } from "../../tree/index.ts";
import type { OpenOptions, OpenSource } from "../source.ts";
import { withoutHiddenIds } from "./hidden-ids.ts";
import { readLogoAndUsage } from "./logo-and-usage.ts";
import { assignOmissions } from "./omissions.ts";
import { configOfSubfolder } from "./subfolder.ts";

export type TreeRequest = HistoryRequest & LoadOptions;

/** Everything derived from a tree, as plain data that can be cached. */
export interface ReadSource
  extends Pick<OpenSource, "manifest" | "hidesAll" | "withdrawals">,
    Pick<LoadedTree, "skillPaths" | "scopes" | "restrictedEntries" | "warnings"> {
  /** Without its additional sources and its addresses, which may hold credentials. */
  config: Config;
  /** Whether any skill was found, even one that is withheld, withdrawn or unreadable. */
  hasSkills: boolean;
  locators: [digest: string, FileLocation][];
}

/** Reads a tree into a manifest: its skills, their past, and what its config says of them. */
export async function readSource(
  tree: Tree,
  request: TreeRequest,
  onProgress: OpenOptions["onProgress"],
): Promise<ReadSource> {
  const { git, subfolder, publishing } = request;
  const loaded = await loadTree(tree, request);
  const { config, rules, policy, published, skillPaths, scopes, vendored, warnings } = loaded;
  const lintRules = publishing
    ? (await import("../../lint/rules/index.ts")).allRules
    : rulesForServing([...safetyRules, lfs], policy);
  const checks = { policy, rules: lintRules.filter((rule) => policy.severityOf(rule) !== "off") };
  const onRead = (done: number, total: number) => onProgress?.("Reading", done, total);
  const [history, reading] = await Promise.all([
    readHistory(request, config),
    readTree(loaded, { rules: checks.rules, subfolder, onProgress: onRead }),
  ]);
  const { skills, omissions } = assignOmissions(reading, published);
  const present = skills
    .map((skill) => ({
      ...skill,
      uncommitted: isUncommitted(skill, git) || undefined,
      upstream: upstreamOf(skill, vendored.get(skill.path)),
    }))
    .sort((a, b) => compareText(a.id, b.id));
  const past = await history.addPast(present, { config, rules, published, checks });
  const { pluginFiles } = reading;
  const plugins = publishing ? await withCapabilities(reading.plugins, { published, pluginFiles }) : reading.plugins;
  const { withdrawals } = (await followExcludes(loaded, reading)).settings;
  const extras = await readLogoAndUsage(published, config);
  warnings.push(...history.warnings, ...extras.warnings);

  const identity = identityOf(config, git);
  const whole: Manifest = {
    schemaVersion: MANIFEST_VERSION,
    ...identity,
    logo: extras.logo,
    sources: [
      {
        repository: identity.repository,
        branch: config.branch ?? git?.branch,
        ...(git && (await provenanceOf(git))),
        history: history.hasReleases,
        omissions,
      },
    ],
    featured: [],
    packs: plugins.map(packOf),
    plugins,
    usage: extras.usage,
    unavailable: reading.unreadable,
    filesUrl: FILES_URL,
    skills: past.skills,
  };
  const manifest = hideReleases(whole, withdrawals, (warning) => warnings.push(warning));
  const files = manifest.skills.flatMap(storedReleasesOf).flatMap(allFilesOf);
  const served = new Set([manifest.logo?.digest, ...files.map(({ digest }) => digest)]);
  const hasSkills = past.skills.length + reading.unreadable.length > 0;
  const shown = subfolder ? configOfSubfolder(config, past.skills) : config;
  return {
    manifest,
    config: { ...withoutHiddenIds(shown, whole, loaded), ...identity, sources: [] },
    hasSkills,
    hidesAll: !hasSkills && skillPaths.some((path) => isWithin(path, subfolder ?? "")),
    withdrawals,
    restrictedEntries: loaded.restrictedEntries,
    skillPaths,
    scopes,
    // Where content is both in git and on disk, git's copy is the one that cannot change.
    locators: [...new Map([...reading.locators, ...extras.locators, ...past.locators])].filter(([digest]) =>
      served.has(digest),
    ),
    warnings,
  };
}

function isUncommitted({ path }: Skill, git: GitLocation | undefined): boolean {
  return git?.uncommitted?.some((changed) => isWithin(changed, path) || isWithin(path, changed)) ?? false;
}

function identityOf({ title, description, url, repository, branch, accent, ...config }: Config, git?: GitLocation) {
  const clean = (location?: string) => location && withoutCredentials(location);
  return {
    title,
    description,
    url: clean(url),
    repository: clean(repository) ?? git?.remote,
    branch,
    package: clean(config.package),
    accent,
  };
}

async function provenanceOf({ repository, commit, folder }: GitLocation) {
  const seconds = await runGit(repository, ["log", "-1", "--no-show-signature", "--format=%ct", commit, "--"]);
  return { path: folder || undefined, commit, date: isoDate(seconds) };
}
