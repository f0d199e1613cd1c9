import type { Config } from "../../../schema/config.ts";
import { FILES_URL, MANIFEST_VERSION, type Manifest, type Skill } from "../../../schema/manifest.ts";
import { isWithin } from "../../base/paths.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import { gitIn } from "../../git/local.ts";
import type { GitLocation } from "../../git/location.ts";
import { isoDate } from "../../history/log.ts";
import { readHistory, readPast } from "../../history/read-history.ts";
import { safetyRules } from "../../lint/rules/safety/index.ts";
import { RulePolicy } from "../../model/rule-policy.ts";
import { withheldEntry } from "../../model/withheld.ts";
import { readConfig } from "../../read/config.ts";
import { PublishedTree } from "../../read/published-tree.ts";
import { readTree } from "../../read/read-tree.ts";
import type { Tree } from "../../tree/tree.ts";
import type { OpenOptions } from "../source.ts";
import { readExtras } from "./logo-and-usage.ts";
import type { ReadSource, TreeRequest } from "./open-tree.ts";
import { configOfPart, pathsInPart } from "./subfolder.ts";

/** Reads a tree into a manifest: its skills, their past, and what its config says of them. */
export async function readSource(
  tree: Tree,
  request: TreeRequest,
  onProgress: OpenOptions["onProgress"],
): Promise<ReadSource> {
  const { git, part, publishing, trusted } = request;
  const config = await readConfig(tree);
  const policy = new RulePolicy(config, { trusted });
  const layout = new PublishedTree(tree, config.exclude);
  const withholding = safetyRules.filter((rule) => policy.severityOf(rule) === "error");
  const rules = publishing ? (await import("../../lint/rules/index.ts")).allRules : withholding;
  const [history, reading] = await Promise.all([
    readHistory(request, config),
    readTree(layout, {
      paths: part ? pathsInPart(config, layout, part) : config.paths,
      policy,
      rules,
      onProgress: (done, total) => onProgress?.("Reading", done, total),
    }),
  ]);
  const present = reading.skills.map((skill) => ({ ...skill, uncommitted: isUncommitted(skill, git) || undefined }));
  const past = await readPast(present, history, config, { policy, rules: withholding });
  const extras = await readExtras(layout, config);

  const identity = identityOf(config, git);
  const manifest: Manifest = {
    schemaVersion: MANIFEST_VERSION,
    ...identity,
    logo: extras.logo,
    sources: [{ repository: identity.repository, ...(git && (await provenanceOf(git))), history: past.hasHistory }],
    featured: [],
    packs: [],
    usage: extras.usage,
    unavailable: [...reading.withheld.map(withheldEntry), ...reading.unreadable, ...past.withheld],
    filesUrl: FILES_URL,
    skills: past.skills,
  };
  return {
    manifest,
    config: part ? configOfPart(config, past.skills) : config,
    // Where content is both in git and on disk, git's copy is the one that cannot change.
    locators: [...new Map([...reading.locators, ...extras.locators, ...past.locators])],
    warnings: [...past.warnings, ...extras.warnings],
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
  const seconds = await gitIn(repository).raw(["log", "-1", "--no-show-signature", "--format=%ct", commit, "--"]);
  return { path: folder || undefined, commit, date: isoDate(seconds) };
}
