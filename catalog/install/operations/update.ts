import { existsSync } from "node:fs";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { splitReference } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { describeError, UsageError, UserError } from "../../base/errors.ts";
import type { Catalog } from "../../model/catalog.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { contentsOf } from "../disk/installed-copy.ts";
import { checkRelease } from "../fetch/check-release.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { verifiedFiles } from "../fetch/verify.ts";
import { isWithdrawal, noticesAbout } from "../fetch/withdrawals.ts";
import type { ChangeOptions } from "../lock/install-state.ts";
import { readLock } from "../lock/lock-file.ts";
import { provenanceOf } from "../lock/locked-source.ts";
import { selectLocked } from "../lock/select.ts";
import { applyRequest, stillLocked } from "./apply.ts";
import { newMemberJobs } from "./new-pack-members.ts";
import { estimatedBytes } from "./restore.ts";
import { type Job, runJobs } from "./run-jobs.ts";

export interface UpdateOptions extends ChangeOptions {
  /** Follow this branch, tag or commit from now on. */
  ref?: string;
  /** Only the skills of the source that the operator named. */
  namedOnly?: boolean;
}

/** Moves the named skills, or all, to the newest release that their source has within what was requested. */
export async function updateSkills(opener: SourceOpener, references: readonly string[], options: UpdateOptions) {
  const { lockFile } = options.target;
  const versioned = references.find((reference) => splitReference(reference).version);
  if (versioned) throw new UsageError("update takes no version.", `To change it, run skillquay install ${versioned}.`);
  if (!existsSync(lockFile)) throw new UserError(`There is no ${lockFile}, so there is nothing to update.`);

  const { skills } = readLock(lockFile);
  const { selected, failures } = selectLocked(skills, references.length > 0 ? references : [...skills.keys()]);
  const chosen = [...selected].filter(([, { source }]) => !options.namedOnly || opener.isNamed(source));
  if (chosen.length < selected.size && (chosen.length === 0 || references.length > 0)) {
    const sources = [...new Set([...selected.values()].map(({ source }) => source))].join(", ");
    throw new UserError(
      `The lock has these skills from another source than --from names: ${sources}.`,
      "To change a skill's source, run skillquay install ID --from SOURCE.",
    );
  }
  const jobs = chosen.map(([id, entry]) => ({
    id,
    bytes: estimatedBytes(entry),
    fetch: () => opener.retrying(() => fetchUpdate(opener, id, entry, options.ref ?? entry.ref)),
  }));
  const outcomes = await runJobs(jobs, options);

  // To name one member is not to ask for the pack.
  const packNames = references.filter((reference) => !skills.has(reference.toLowerCase()));
  const inPacks = references.length > 0 ? selectLocked(skills, packNames).selected : skills;
  const members = chosen.flatMap(([id, entry]) => (entry.pack && inPacks.has(id) ? entry : []));
  for (const [member] of groupBy(members, ({ pack }) => pack).values()) {
    const newcomers = await newMemberJobs(opener, { ...member, ref: options.ref ?? member.ref }, options);
    outcomes.push(...(await runJobs(newcomers, options)));
  }
  return [...outcomes, ...failures];
}

async function fetchUpdate(
  opener: SourceOpener,
  id: string,
  entry: LockedSkill,
  ref?: string,
): ReturnType<Job["fetch"]> {
  const catalog = await opener.openLocked({ ...entry, ref });
  // The cached copy may be older than the lock.
  if (catalog.stale) throw new UserError(`${id} is not updated, since only a cached copy of its source is at hand.`);
  const { skill, warnings } = newestFor(catalog, id, entry);
  if (!skill) return async () => ({ id, status: "kept", before: entry, after: entry, folders: [], warnings });

  const files = await verifiedFiles(catalog, skill);
  warnings.push(...checkRelease(skill, files));
  const provenance = provenanceOf(catalog, skill);
  // Or every commit to the source would rewrite every entry.
  const isSettled = skill.digest === entry.digest && entry.commit && ref === entry.ref;
  const pin = { version: skill.version, ref, ...(isSettled ? {} : provenance), ...contentsOf(files) };
  const formerId = skill.id === id ? undefined : id;
  return async (state) => {
    const locked = stillLocked(state, id, entry.digest, skill.digest);
    if (formerId && state.skills.has(skill.id)) {
      throw new UserError(`${id} was renamed to ${skill.id}, which is installed too.`, `Run skillquay remove ${id}.`);
    }
    return applyRequest(state, { id: skill.id, formerId, entry: { ...locked, ...pin }, files, warnings });
  };
}

/** No skill means that the installed release stays. */
function newestFor(catalog: Catalog, id: string, entry: LockedSkill): { skill?: Skill; warnings: string[] } {
  const { requested } = entry;
  const notices = noticesAbout(catalog, id, entry);
  const warnings = notices.map(explainUnavailable);
  const withdrawal = notices.find(isWithdrawal);
  if (!withdrawal && notices.some(({ cause }) => cause === "removed")) return { warnings };

  const newest = catalog.resolve(id);
  // A bare name also resolves to a scoped id, which may be someone else's skill.
  if (newest.id !== id && !newest.formerIds?.includes(id)) {
    throw new UserError(`No skill has the id "${id}".`, `To switch to ${newest.id}, remove ${id} and install that.`);
  }
  if (requested === undefined) return { skill: newest, warnings };
  const leave = `skillquay install ${newest.id}@latest`;
  const heldBack = `${id} is held at ${requested}; ${leave} takes ${newest.version ?? "the newest"}.`;
  try {
    const skill = catalog.resolve(`${id}@${requested}`);
    return { skill, warnings: skill.digest === newest.digest ? warnings : [...warnings, heldBack] };
  } catch (error) {
    if (withdrawal) throw new UserError(explainUnavailable(withdrawal), `Run ${leave}, or remove it.`);
    return { warnings: [describeError(error), heldBack] };
  }
}
