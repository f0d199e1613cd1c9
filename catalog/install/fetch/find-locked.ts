import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { describeError, UserError } from "../../base/errors.ts";
import { isUrl } from "../../base/repository-url.ts";
import type { Catalog } from "../../model/catalog.ts";
import { pinOf } from "../../model/pins.ts";
import { releasesOf } from "../../model/resolve.ts";
import { filesToInstall } from "./fetch-release.ts";
import type { SourceOpener } from "./source-opener.ts";
import { checkAvailability, isWithdrawal, withdrawnError } from "./withdrawals.ts";

const NO_SUCH_RELEASE = "It has no release with the locked digest.";

/** The release with exactly the locked digest: from its source if that still has it, else from git. */
export async function findLocked(opener: SourceOpener, id: string, entry: LockedSkill) {
  const failures = new Map<string, string>();
  for (const { name, open } of attemptsFor(opener, entry)) {
    const reading = opener.retrying(async () => readRelease(await open(), id, entry));
    const release = await reading.catch(
      (error: unknown) => void failures.set(name, failures.get(name) ?? describeError(error)),
    );
    if (!release) continue;
    if ("cause" in release) throw withdrawnError(release, id, entry);
    // It is normal that a source no longer has the release, so only a source that failed gets a warning.
    const reason = failures.get(entry.source) ?? NO_SUCH_RELEASE;
    return {
      ...release,
      warnings: reason === NO_SUCH_RELEASE ? [] : [`${id} comes from ${name}, since its source failed: ${reason}`],
    };
  }

  await checkAvailability(opener, id, entry);
  const reasons = [...failures].map(([name, why]) => `From ${name}: ${why}`);
  if (!entry.commit) reasons.push("The lock names no commit, so git cannot give it.");
  const isPrivate =
    failures.get(entry.source) !== NO_SUCH_RELEASE && isUrl(entry.source) && !opener.isNamed(entry.source);
  throw new UserError(
    `${id} cannot be restored as locked. ${reasons.join(" ")}`,
    isPrivate
      ? "A source in the lock gets SKILLQUAY_SOURCE_TOKEN only when --from names it."
      : `Run skillquay update ${id} to take what the source has now.`,
  );
}

function* attemptsFor(opener: SourceOpener, entry: LockedSkill): Generator<{ name: string; open(): Promise<Catalog> }> {
  const { source, scope, commit } = entry;
  yield { name: source, open: () => opener.openLocked(entry) };
  if (opener.named.length > 0 && !opener.isNamed(source)) {
    yield { name: "the source that you named", open: () => opener.openOwn(opener.named) };
  }
  if (!commit) return;

  const atCommit = (name: string) => `${name} at ${commit.slice(0, 12)}`;
  const isManifest = /\.json([?#]|$)/i.test(source);
  if (scope && !isManifest) yield { name: atCommit(scope), open: () => opener.openScopeAtCommit(entry) };
  for (const remote of new Set([scope || isManifest ? undefined : source, entry.repository])) {
    if (!remote) continue;
    // A URL leads to the top of a repository; a path leads to the catalog's own folder.
    const folder = (isUrl(remote) ? entry.folder : entry.subfolder) ?? "";
    yield { name: atCommit(remote), open: () => opener.openRepository(remote, commit, folder || undefined) };
  }
}

async function readRelease(catalog: Catalog, id: string, entry: LockedSkill) {
  const { digest, installPath } = entry;
  const isIt = (release: Skill) => release.digest === digest && (!installPath || pinOf(release) === pinOf(entry));
  // By digest alone, so that a rename or a moved folder makes no difference.
  const among = (skills: readonly Skill[]) => skills.flatMap(releasesOf).find(isIt);
  const skill = among([catalog.get(id) ?? []].flat()) ?? among(catalog.skills);
  if (skill) return { catalog, skill, ...(await filesToInstall(catalog, skill, entry)) };
  const withdrawn = catalog.manifest.unavailable.find((each) => isWithdrawal(each) && each.digest === digest);
  if (withdrawn) return withdrawn;
  throw new UserError(catalog.whyStale(id) ?? NO_SUCH_RELEASE);
}
