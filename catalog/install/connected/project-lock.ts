// A project's connected copies change at any session's start, so they have a lock of their own and stay out of git.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isLink, relativePath } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import { saveFile } from "../../base/staging.ts";
import { records, runGit } from "../../git/index.ts";
import { agentFolders } from "../../model/agents.ts";
import { findCheckout } from "../../tree/index.ts";
import { type Place, placesOf, unlessRefused } from "../disk/places.ts";
import { Receipts } from "../disk/receipts.ts";
import { type ChangeOptions, withInstallState } from "../lock/install-state.ts";
import { readLock } from "../lock/lock-file.ts";
import { lockedAs } from "../lock/select.ts";
import type { Outcome } from "../outcome.ts";
import { confined, connectedTargetOf, type Target } from "../target.ts";

type Work<Options> = (options: Options) => Promise<Outcome[]>;

/** Runs `work` on the lock that has the target's connected copies. A user's are in their one lock. */
export async function inConnectedLock<Options extends ChangeOptions>(given: Options, work: Work<Options>) {
  if (given.target.global) return work(given);
  const target = { ...connectedTargetOf(given.target), reserved: await reservedIn(given.target) };
  const folder = dirname(target.lockFile);
  if (isLink(folder))
    throw new UserError(`${folder} is a link.`, "Remove it: Skillquay keeps a folder of its own there.");
  const options = { ...given, target };
  if (given.dryRun) return work(options);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, ".gitignore"))) saveFile(join(folder, ".gitignore"), "*\n");
  try {
    return [...(await releaseReserved(options)), ...(await work(options))];
  } finally {
    await excludeFromGit(target);
  }
}

/** For `update` and `remove`: the project's own lock, unless only the connected one has what they ask for. */
export function inLockWith<Options extends ChangeOptions>(references: string[], options: Options, work: Work<Options>) {
  const has = ({ lockFile }: Target) =>
    existsSync(lockFile) && references.every((reference) => lockedAs(readLock(lockFile).skills, reference).size > 0);
  const { target } = options;
  return target.dir === undefined && !has(target) && has(connectedTargetOf(target))
    ? inConnectedLock(options, work)
    : work(options);
}

/** After a project's own `install`, so that git no longer ignores a copy that its lock has taken over. */
export async function releaseTakenOver({ target, dryRun }: ChangeOptions): Promise<void> {
  if (!dryRun && !target.global && existsSync(connectedTargetOf(target).lockFile))
    await inConnectedLock({ target }, async () => []);
}

function lockedPlaces(target: Target): Place[] {
  const places = { target, receipts: new Receipts(target) };
  return [...readLock(target.lockFile).skills].flatMap(([id, entry]) =>
    unlessRefused(() => placesOf(places, id, entry)),
  );
}

async function reservedIn(project: Target): Promise<NonNullable<Target["reserved"]>> {
  const receipts = new Receipts(project);
  const folders = new Set(lockedPlaces(project).flatMap(({ top }) => (receipts.hasAny(top) ? top : [])));
  const homes = agentFolders.flatMap((folder) => unlessRefused(() => [confined(project, folder)]));
  for (const home of findCheckout(project.root) ? new Set(homes) : []) {
    const below = relativePath(project.root, home);
    for (const path of records(await runGit(project.root, ["ls-files", "-z", "--", `:(literal)${below}`])))
      folders.add(join(home, path.slice(below.length + 1).split("/")[0] as string));
  }
  return { ids: new Set(readLock(project.lockFile).skills.keys()), folders };
}

/** Forgets each copy that the project has since committed or locked, so that nothing here changes it again. */
function releaseReserved(options: ChangeOptions): Promise<Outcome[]> {
  return withInstallState(options, async (state) => {
    const { ids, folders } = state.target.reserved as NonNullable<Target["reserved"]>;
    const released = [...state.skills].filter(
      ([id, entry]) => ids.has(id) || placesOf(state, id, entry).some(({ top }) => folders.has(top)),
    );
    // The next update removes any other copy of theirs, since it has left the lock.
    for (const [id] of released) state.skills.delete(id);
    for (const top of folders) state.receipts.keepOnly(top, undefined);
    const reason = "the project has committed or locked it, so it is no longer kept current here.";
    return released.map(([id]): Outcome => ({ id, status: "kept", reason, folders: [], warnings: [] }));
  });
}

/** In git's own list for this clone, which is never committed. Worktrees share it, so each has a block. */
async function excludeFromGit(target: Target): Promise<void> {
  const checkout = findCheckout(target.root);
  if (!checkout) return;
  const paths = await runGit(checkout, ["rev-parse", "--git-dir", "--git-path", "info/exclude"]);
  const [gitFolder, file] = paths.split("\n").map((path) => resolve(checkout, path)) as [string, string];
  const before = existsSync(file) ? readFileSync(file, "utf8") : "";
  // Not by its full path, or a project that was moved would leave its old block behind.
  const owner = `${basename(gitFolder)}:${relativePath(checkout, target.root)}`;
  const mark = (word: string) => `# ${word} of skillquay connect --install (${owner})`;
  const patterns = lockedPlaces(target).map(({ top }) => `/${relativePath(checkout, top).replace(/[[*?\\]/g, "\\$&")}`);
  const block = patterns.length > 0 ? [mark("Start"), ...new Set(patterns), mark("End")] : [];
  const lines = before.split("\n");
  const lineOf = (word: string) => lines.findIndex((line) => line.trimEnd() === mark(word));
  const [first, last] = [lineOf("Start"), lineOf("End")];
  if (first >= 0 && last > first) lines.splice(first, last - first + 1, ...block);
  else lines.unshift(...block);
  if (lines.join("\n") !== before) saveFile(file, lines.join("\n"));
}
