import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill, Unavailable } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { pathBelow } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import { pinOf } from "../../model/pins.ts";
import { PublishRules } from "../../model/publishing/published.ts";
import { withdrawalsInScope, withdrawalsListedIn } from "../../model/publishing/withdrawals.ts";
import { explainUnavailable, releasesOf } from "../../model/resolve.ts";
import { selects } from "../../model/versions.ts";
import type { SourceOpener } from "./source-opener.ts";

export const HAS_LEFT = "it has left its catalog.";
const UNRECORDED = "Its catalog gives no reason. Run skillquay remove if you no longer need it.";

type LockedRelease = Pick<LockedSkill, "version" | "digest" | "scope" | "path" | "shared">;

/** Refuses a release that its catalog has withdrawn, and gives whatever else the catalog says against it. */
export async function checkAvailability(opener: SourceOpener, id: string, entry: LockedSkill) {
  const notices = await noticesToday(opener, id, entry);
  const withdrawal = notices?.find(isWithdrawal);
  if (withdrawal) throw withdrawnError(withdrawal, id, entry);
  const unanswered = `${entry.source} could not be asked whether a locked release has been withdrawn.`;
  return { notices: notices ?? [], warnings: notices?.map(explainUnavailable) ?? [unanswered] };
}

export function withdrawnError(withdrawal: Unavailable, id: string, { ref }: LockedSkill): UserError {
  return new UserError(
    explainUnavailable(withdrawal),
    `Run skillquay update ${id}${ref ? " --ref REF" : ""}, or remove it.`,
  );
}

export const hasLeft = (notices: readonly Unavailable[]) => notices.some(({ cause }) => cause === "removed");
export const isWithdrawal = ({ cause }: Unavailable) => cause === "withdrawn";

export const withdrawalToday = async (opener: SourceOpener, id: string, entry: LockedSkill) =>
  (await noticesToday(opener, id, entry))?.find(isWithdrawal);

/** A source that is down cannot tell, but its repository can. Undefined when neither answers. */
async function noticesToday(opener: SourceOpener, id: string, entry: LockedSkill): Promise<Unavailable[] | undefined> {
  const { scope, repository, folder } = entry;
  const source = await opener.openLocked(entry).catch(() => undefined);
  const known = source && noticesAbout(source, id, entry);
  if (!repository || (source && !source.whyStale(id))) return known;
  const git = await opener.openRepository(repository, undefined, folder).catch(() => undefined);
  const inGit = git && noticesAbout(git, pathBelow(id, scope ?? ""), { ...entry, scope: undefined });
  // The repository may have the skill on another branch or under another id, so only what it records counts.
  return inGit ? [...(known ?? []), ...inGit.filter(({ reason }) => reason !== UNRECORDED)] : known;
}

/** What a catalog says against a locked release: that it was withdrawn or is withheld, or that the whole skill is gone. */
export function noticesAbout(catalog: Catalog, id: string, release: LockedRelease): Unavailable[] {
  const { version } = release;
  const current = currentSkill(catalog, id, release);
  const currentId = current?.id ?? id;
  const others = catalog.manifest.unavailable.filter(
    (entry) =>
      !isWithdrawal(entry) && (current ? entry.id === currentId : isFor(entry, id)) && selects(entry.version, release),
  );
  const reason = whyWithdrawn(catalog, [id, currentId], release);
  if (reason !== undefined) return [{ id: currentId, version, cause: "withdrawn", reason }, ...others];
  return current || others.length > 0 ? others : [{ id, cause: "removed", reason: UNRECORDED }];
}

const isFor = (entry: Pick<Unavailable, "id" | "formerIds">, id: string) =>
  entry.id === id || entry.formerIds?.includes(id);

/**
 * The locked skill as the catalog has it today. Its id changes without a rename when a namesake comes or goes, so its
 * folder counts too, and so do its bytes. `catalog.resolve` would also take a scoped namesake, which is someone else's skill.
 */
export function currentSkill(catalog: Catalog, id: string, { scope, path, digest }: LockedRelease): Skill | undefined {
  const known = catalog.get(id) ?? catalog.skills.find((skill) => isFor(skill, id));
  if (known) return known;
  const namesakes = catalog.skills.filter((skill) => skill.scope === scope && nameOf(skill.id) === nameOf(id));
  return namesakes.find((skill) => skill.path === path) ?? namesakes.find((skill) => skill.digest === digest);
}

function whyWithdrawn(
  { skills, manifest }: Catalog,
  ids: string[],
  { version, digest, scope = "", path, shared }: LockedRelease,
) {
  const listed = withdrawalsListedIn(manifest);
  const rules = new PublishRules({ withdrawals: scope ? withdrawalsInScope(listed, scope) : listed });
  const release = {
    ids: ids.map((id) => pathBelow(id, scope)),
    paths: [path ?? ""],
    version,
    digest,
    shared,
    isPast: true,
  };
  const reason = rules.whyReleaseIsHidden(release)?.reason;
  const isIt = (served: Skill) => served.digest === digest && pinOf(served) === pinOf({ digest, shared });
  return reason === undefined || skills.flatMap(releasesOf).some(isIt) ? undefined : reason;
}
