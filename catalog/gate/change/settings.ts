import { type Config, configSchema } from "../../../schema/config.ts";
import { CONFIG_FILE } from "../../../schema/names.ts";
import { cleanPath, isWithin } from "../../base/paths.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { allRules } from "../../lint/rules/index.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";

/** A change to the config that lets more through the gate, or publishes or runs something new. */
export interface SettingChange {
  what: string;
  detail: string;
  /** The config or other file, from the catalog's folder. */
  file: string;
}

type Detector = (before: Config, after: Config) => string[];

const STRICTNESS = ["off", "warning", "error"];

const detectors: Record<string, Detector> = {
  "New waiver": (before, after) =>
    after.waivers
      .filter(({ rule, path }) => !before.waivers.some((old) => old.rule === rule && old.path === path))
      .map(({ rule, path, reason }) => `${rule} for ${path}: ${reason}`),
  "Lowered severity": (before, after) =>
    allRules.flatMap(({ id, severity }) => {
      const [from, to] = [before.rules[id] ?? severity, after.rules[id] ?? severity];
      return STRICTNESS.indexOf(to) < STRICTNESS.indexOf(from) ? `${id} from ${from} to ${to}` : [];
    }),
  "New exclude": (before, after) => added(before.exclude, after.exclude).filter((pattern) => !isException(pattern)),
  "Exception to the excludes dropped": (before, after) => added(after.exclude, before.exclude).filter(isException),
  "Exclude dropped": (before, after) => added(after.exclude, before.exclude).filter((pattern) => !isException(pattern)),
  "New exception to the excludes": (before, after) => added(before.exclude, after.exclude).filter(isException),
  "Excludes reordered": ({ exclude: before }, { exclude: after }) => {
    const keptOrder = (patterns: string[]) => patterns.filter((kept) => before.includes(kept) && after.includes(kept));
    return after.some(isException) && String(keptOrder(before)) !== String(keptOrder(after)) ? [after.join(", ")] : [];
  },
  "Narrowed paths": (before, after) =>
    reachesFurther(foldersOf(before), foldersOf(after)) ? [describePaths(before, after)] : [],
  "Widened paths": (before, after) =>
    reachesFurther(foldersOf(after), foldersOf(before)) ? [describePaths(before, after)] : [],
  "New shared folder": (before, after) =>
    after.shared.filter((folder) => reachesFurther([cleanPath(folder)], before.shared.map(cleanPath))),
  "History opened": ({ history: from }, { history: to }) =>
    to && to !== from && from !== "all" ? [`from ${from ?? "none"} to ${to}`] : [],
  "Withdrawal lifted": (before, after) => added(Object.keys(after.withdrawn), Object.keys(before.withdrawn)),
  "Removal lifted": (before, after) =>
    added(Object.keys(after.removed), Object.keys(before.removed)).filter((id) => id.includes("/")),
  "Skills taken from a source": (before, after) =>
    after.sources.flatMap((source) => {
      const old = before.sources.find((each) => each.source === source.source && each.scope === source.scope);
      const [from, to] = [old ?? source, source].map(describeSelection);
      return from === to ? [] : `${describeSource(source)} from ${from} to ${to}`;
    }),
  "New source": (before, after) => alteredSources(before, after, false),
  "Source changed": (before, after) => alteredSources(before, after, true),
  "Groups changed": (before, after) =>
    before.sources.flatMap((old) => {
      const present = after.sources.find((source) => describeSource(source) === describeSource(old));
      const [from, to] = [old, present].map((source) => source?.groups?.toSorted().join(", ") ?? "everyone");
      // A folder of this repository that stops being a restricted source is published as the catalog's own.
      return from === to ? [] : `${describeSource(old)} from ${from} to ${present ? to : "not listed"}`;
    }),
  "New package for workflows and snippets": (before, after) =>
    after.package && after.package !== before.package ? [withoutCredentials(after.package)] : [],
};

export function settingsToReview(before: Config, after: Config): Omit<SettingChange, "file">[] {
  return Object.entries(detectors).flatMap(([what, detect]) =>
    detect(before, after).map((detail) => ({ what, detail: withoutSecrets(detail) })),
  );
}

function added(before: readonly string[], after: readonly string[]): string[] {
  return after.filter((item) => !before.includes(item));
}

/** Those that the old config does not list in just this way. It lists a known one at another ref or path. */
function alteredSources(before: Config, after: Config, isKnown: boolean): string[] {
  const wanted = after.sources.filter(({ source }) => before.sources.some((old) => old.source === source) === isKnown);
  return added(before.sources.map(describeSource), wanted.map(describeSource));
}

function isException(pattern: string): boolean {
  return pattern.startsWith("!");
}

function foldersOf({ paths = [""] }: Config): string[] {
  return paths.map(cleanPath);
}

/** Whether some folder lies outside all the others. */
function reachesFurther(folders: string[], others: string[]): boolean {
  return folders.some((folder) => !others.some((other) => isWithin(folder, other)));
}

function describePaths(before: Config, after: Config): string {
  return `from ${describeFolders(foldersOf(before))} to ${describeFolders(foldersOf(after))}`;
}

function describeSelection({ include, exclude = [] }: Config["sources"][number]): string {
  return (include ? include.join(", ") || "none" : "all") + (exclude.length > 0 ? ` except ${exclude.join(", ")}` : "");
}

function describeFolders(folders: string[]): string {
  return folders.includes("") ? "every folder" : folders.join(", ") || "no folder";
}

function describeSource({ source, ref, path, tokenEnv }: Config["sources"][number]): string {
  const parts = [withoutCredentials(source), ref && `at ${ref}`, path && `in ${path}`, tokenEnv && `with $${tokenEnv}`];
  return parts.filter(Boolean).join(" ");
}

/** In every config that governs the catalog: its own, those in its folders and those above it. */
export function changedSettings(before: LintResult, after: LintResult): SettingChange[] {
  const [old, fresh] = [configsOf(before), configsOf(after)];
  const none = configSchema.parse({});
  return [...new Set([...old.keys(), ...fresh.keys()])].flatMap((folder) => {
    const file = (fresh.get(folder) ?? old.get(folder))?.path as string;
    const changes = settingsToReview(old.get(folder)?.config ?? none, fresh.get(folder)?.config ?? none);
    return changes.map((change) => ({ ...change, file }));
  });
}

/** By folder. */
function configsOf({ config, configs, nested }: LintResult): Map<string, { path: string; config: Config }> {
  const above = configs.filter(({ path }) => path.startsWith("../"));
  const all = [{ path: CONFIG_FILE, folder: "", config }, ...nested, ...above];
  return new Map(all.map((found) => [found.folder, found]));
}
