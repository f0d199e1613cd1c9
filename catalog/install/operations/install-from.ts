import { groupBy } from "../../base/collections.ts";
import { ContentError, describeError, UserError } from "../../base/errors.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { readLock } from "../lock/lock-file.ts";
import { type LockedSource, sourceIn } from "../lock/locked-source.ts";
import { lockedAs } from "../lock/select.ts";
import { failure, type Outcome } from "../outcome.ts";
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
    const installing = installGroup(opener, group, { ...options, lockedSource });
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

function fromCurrentFolder(error: unknown): unknown {
  if (!(error instanceof UserError)) return error;
  return new UserError(describeError(error), "The current folder was read; name another source with --from.");
}

/** If a deploy changes the source meanwhile, every reference is resolved again, since its meaning may have changed. */
function installGroup(opener: SourceOpener, references: string[], options: InstallOptions): Promise<Outcome[]> {
  const { sources, lockedSource } = options;
  let first: Outcome[] | undefined;
  const firstSuccess = (id: string) => first?.find((outcome) => outcome.id === id && outcome.status !== "failed");
  async function install(): Promise<Outcome[]> {
    const catalog = await (lockedSource ? opener.openLocked(lockedSource) : opener.openOwn(sources));
    const outcomes = await installSkills(catalog, references, options);
    if (first) return outcomes.map((again) => (again.status === "unchanged" && firstSuccess(again.id)) || again);
    first = outcomes;
    for (const outcome of outcomes)
      if ("error" in outcome && outcome.error instanceof ContentError) throw outcome.error;
    return outcomes;
  }
  return opener.retrying(install).catch((error: unknown) => first ?? Promise.reject(error));
}
