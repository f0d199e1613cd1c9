import type { LockedSkill } from "../../../schema/lock.ts";
import type { Unavailable } from "../../../schema/manifest.ts";
import { UserError } from "../../base/errors.ts";
import type { Catalog } from "../../model/catalog.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { isSameLabel } from "../../model/versions.ts";
import type { LockedSource } from "../lock/locked-source.ts";
import type { SourceOpener } from "./source-opener.ts";

type Release = LockedSource & Pick<LockedSkill, "version" | "repository" | "folder">;

/** Refuses a version that its catalog has withdrawn, and gives whatever else the catalog says against the release. */
export async function checkAvailability(opener: SourceOpener, id: string, release: Release): Promise<string[]> {
  const absences = await absencesToday(opener, id, release);
  const withdrawal = absences?.find(isWithdrawal);
  if (withdrawal) throw new UserError(explainUnavailable(withdrawal), `Run skillquay update ${id}, or remove it.`);
  await refuseIfWithdrawnLater(opener, id, release);
  if (absences) return absences.map(explainUnavailable);
  return release.version ? [`${release.source} could not be asked whether a locked version has been withdrawn.`] : [];
}

/** A tag or a commit never hears of a withdrawal that came after it, so the default branch is asked. */
export async function refuseIfWithdrawnLater(opener: SourceOpener, id: string, release: Release): Promise<void> {
  if (!release.version || !(release.ref ?? release.scopeRef)) return;
  const absences = await absencesToday(opener, id, { ...release, ref: undefined, scopeRef: undefined });
  const withdrawal = absences?.find(isWithdrawal);
  if (withdrawal) throw new UserError(explainUnavailable(withdrawal), "Install it from a later ref, or remove it.");
}

export const isWithdrawal = ({ cause }: Unavailable) => cause === "withdrawn";

/** A source that is down cannot tell, but its repository can. Undefined when neither answers. */
async function absencesToday(opener: SourceOpener, id: string, release: Release): Promise<Unavailable[] | undefined> {
  const { version, scope, repository, folder } = release;
  const source = await opener.openLocked(release).catch(() => undefined);
  const known = source && absencesOf(source, id, version);
  if (!repository || (source && !source.stale)) return known;
  const git = await opener.openRepository(repository, undefined, folder).catch(() => undefined);
  return git ? [...(known ?? []), ...absencesOf(git, scope ? id.slice(`${scope}/`.length) : id, version)] : known;
}

/** What a catalog says against a release: that its version was withdrawn, or that the whole skill is gone. */
export function absencesOf(catalog: Catalog, id: string, version: string | undefined): Unavailable[] {
  const ids = [id, catalog.skills.find(({ formerIds }) => formerIds?.includes(id))?.id];
  return catalog.manifest.unavailable.filter(
    (absent) => ids.includes(absent.id) && (absent.version === undefined || isSameLabel(absent.version, version)),
  );
}
