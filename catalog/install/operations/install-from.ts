import { groupBy } from "../../base/collections.ts";
import { ContentError, describeError, UserError } from "../../base/errors.ts";
import type { Catalog } from "../../model/catalog.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { readLock } from "../lock/lock-file.ts";
import { type LockedSource, sourceIn } from "../lock/locked-source.ts";
import { lockedAs } from "../lock/select.ts";
import { failure, type Outcome } from "../outcome.ts";
import { installAll } from "./followed-catalogs.ts";
import { type InstallOptions, installSkills } from "./install.ts";

/** Opens the sources and installs from them. When the operator named none, a skill that is locked keeps its own. */
export async function installFrom(opener: SourceOpener, references: readonly string[], options: InstallOptions) {
  const { skills } = readLock(options.target.lockFile);
  const lockedSourceFor = (reference: string): LockedSource | undefined => {
    const [entry] = lockedAs(skills, reference).values();
    if (!entry || opener.named.length > 0) return undefined;
    return sourceIn({ ...entry, ref: options.sources[0]?.ref ?? entry.ref });
  };
  const groups = groupBy(references, (reference) => JSON.stringify(lockedSourceFor(reference)));
  const outcomes: Outcome[] = [];
  for (const group of groups.values()) {
    const lockedSource = lockedSourceFor(group[0]);
    const installing = openAndInstall(opener, { ...options, lockedSource, references: group }, (catalog, how) =>
      installSkills(catalog, group, how),
    );
    const isDefault = !lockedSource && opener.named.length === 0;
    const explained = (error: unknown) => (isDefault ? fromCurrentFolder(error) : error);
    const results = await installing.catch((error: unknown) => {
      if (groups.size === 1) throw explained(error);
      return group.map((reference) => failure(reference, error));
    });
    outcomes.push(...results.map((each) => ("error" in each ? failure(each.id, explained(each.error)) : each)));
  }
  return outcomes;
}

/** Installs all that the sources have. When the operator named none, it takes the catalogs that the lock follows. */
export async function installAllFrom(opener: SourceOpener, options: InstallOptions): Promise<Outcome[]> {
  const { catalogs } = readLock(options.target.lockFile);
  if (opener.named.length > 0) return openAndInstall(opener, options, installAll);
  if (catalogs.size === 0) {
    return openAndInstall(opener, options, installAll).catch((error: unknown) =>
      Promise.reject(fromCurrentFolder(error)),
    );
  }
  const outcomes: Outcome[] = [];
  for (const followed of catalogs.values()) {
    const lockedSource = sourceIn({ ...followed, ref: options.sources[0]?.ref ?? followed.ref });
    const installing = openAndInstall(opener, { ...options, lockedSource }, installAll);
    outcomes.push(...(await installing.catch((error: unknown) => [failure(followed.source, error)])));
  }
  return outcomes;
}

function fromCurrentFolder(error: unknown): unknown {
  if (!(error instanceof UserError)) return error;
  return new UserError(describeError(error), "The current folder was read; name another source with --from.");
}

/** If a deploy changes the source meanwhile, every reference is resolved again, since its meaning may have changed. */
function openAndInstall(
  opener: SourceOpener,
  { references, ...options }: InstallOptions & { references?: string[] },
  installFromCatalog: (catalog: Catalog, options: InstallOptions) => Promise<Outcome[]>,
): Promise<Outcome[]> {
  const { sources, lockedSource } = options;
  let first: Outcome[] | undefined;
  const firstSuccess = (id: string) => first?.find((outcome) => outcome.id === id && outcome.status !== "failed");
  async function install(): Promise<Outcome[]> {
    const catalog = await (lockedSource ? opener.openLocked(lockedSource) : opener.openOwn(sources, references));
    const outcomes = await installFromCatalog(catalog, options);
    if (first) return outcomes.map((again) => (again.status === "unchanged" && firstSuccess(again.id)) || again);
    first = outcomes;
    for (const outcome of outcomes)
      if ("error" in outcome && outcome.error instanceof ContentError) throw outcome.error;
    return outcomes;
  }
  return opener.retrying(install).catch((error: unknown) => first ?? Promise.reject(error));
}
