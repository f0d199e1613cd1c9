// The output folder itself is never replaced, only what it holds. So it keeps its mode, owner and ACL, may be a mount
// point, and needs no writable parent.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MANIFEST_FILE } from "../../schema/names.ts";
import { realPath } from "../base/disk-paths.ts";
import { errorCode, UserError } from "../base/errors.ts";
import { joinPath } from "../base/paths.ts";
import { isSkippedName, STAGING_PREFIX } from "../base/skipped-names.ts";
import { discard, type Move, makeFolders, removeTree, replaceFile, swapPaths, withStaging } from "../base/staging.ts";
import { compareText, someOf } from "../base/text.ts";
import { Output } from "./output.ts";

/** Lists what a build wrote at its top level, so that the next one deletes nothing else. */
const RECEIPT = ".skillquay-build";

/** These come in first and go out last. While they are there, nothing in the folder is mistaken for a source's skill. */
const CORE = ["files", MANIFEST_FILE];

/** Builds in a hidden folder and then swaps the result in, so that a failed build leaves the last one as it was. */
export async function replaceOutput(out: string, fill: (output: Output) => Promise<void>): Promise<void> {
  const target = realPath(out);
  checkReplaceable(target);
  let cleanUp = () => {};
  const onExit = () => cleanUp();
  process.once("exit", onExit);
  try {
    const removeIfEmpty = makeFolders(target);
    cleanUp = removeIfEmpty;
    // What a killed build left. If a build is still at work there, ours is the newer, and that one fails.
    for (const name of readdirSync(target)) if (name.startsWith(STAGING_PREFIX)) discard(join(target, name));
    await withStaging(target, (staging) => {
      cleanUp = () => [removeTree(staging), removeIfEmpty()];
      return buildAndSwap(target, staging, fill);
    });
  } catch (error) {
    cleanUp();
    throw explain(error, target);
  } finally {
    process.off("exit", onExit);
  }
}

async function buildAndSwap(target: string, staging: string, fill: (output: Output) => Promise<void>): Promise<void> {
  const [next, previous, gitignore] = [join(staging, "next"), join(staging, "previous"), join(staging, ".gitignore")];
  // If we are killed, git must not pick up what we leave.
  writeFileSync(gitignore, "*\n");
  mkdirSync(previous);
  mkdirSync(next);
  const output = new Output(next, { directory: target, names: checkReplaceable(target) });
  await fill(output).finally(() => {
    if (!existsSync(gitignore)) throw new UserError(`A later build has taken over ${target}, so this one is dropped.`);
  });

  const outgoing = coreFirst(checkReplaceable(target)).reverse();
  const incoming = coreFirst(readdirSync(next));
  const receiptOf = (names: string[]) => `${[...new Set(names)].sort(compareText).join("\n")}\n`;
  const kept = outgoing.filter((name) => output.keptFiles.has(name) || output.keptFolders.has(name));
  // Until the swap is done the receipt covers both builds, so that the next one can follow a kill at any moment.
  writeFileSync(join(next, RECEIPT), receiptOf([...kept, ...incoming]));
  replaceFile(join(target, RECEIPT), receiptOf([...outgoing, ...incoming]), { stagingFolder: staging });
  swapPaths(
    pathsToMove(output, outgoing, (folder) => output.earlierFolders.get(folder) ?? []).map(
      (path, index): Move => [join(target, path), join(previous, String(index))],
    ),
    [...pathsToMove(output, incoming, (folder) => readdirSync(join(next, folder))), RECEIPT].map(
      (path): Move => [join(next, path), join(target, path)],
    ),
  );
}

/** The fewest files and folders that cover `paths` and leave the kept files where they are. */
function pathsToMove(output: Output, paths: string[], namesIn: (folder: string) => string[]): string[] {
  return paths.flatMap((path) => {
    if (!output.keptFolders.has(path)) return output.keptFiles.has(path) ? [] : path;
    const inside = namesIn(path).map((name) => joinPath(path, name));
    return pathsToMove(output, inside, namesIn);
  });
}

const coreFirst = (names: string[]) => [...new Set([...CORE.filter((name) => names.includes(name)), ...names])];

/** Refuses a folder that holds anything of the user's. Gives the names that an earlier build wrote. */
export function checkReplaceable(target: string): string[] {
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) return [];
  const hint = "Give --out a new or empty folder.";
  if (!stats.isDirectory()) throw new UserError(`${target} is a file.`, hint);
  const receipt = join(target, RECEIPT);
  const built = existsSync(receipt) ? readFileSync(receipt, "utf8").split(/\r?\n/) : [];
  const names = readdirSync(target).filter((name) => name !== RECEIPT && !isSystemFile(name));
  const foreign = names.filter((name) => !built.includes(name));
  if (foreign.length === 0) return names;
  throw new UserError(`${target} is not replaced: it holds ${someOf(foreign)}, which no earlier build wrote.`, hint);
}

/** What a file manager or a fresh volume puts in a folder that its user would call empty. */
function isSystemFile(name: string): boolean {
  return name === "lost+found" || (isSkippedName(name) && !/^(\.git|node_modules)$/i.test(name));
}

function explain(error: unknown, target: string): unknown {
  const code = errorCode(error) ?? "";
  if (!/^(EACCES|EPERM|EROFS|ENOSPC|EDQUOT)$/.test(code)) return error;
  const hint = /ENOSPC|EDQUOT/.test(code) ? "Free some disk space." : "Check its permissions, or give another --out.";
  return new UserError(`${target} cannot be written (${code}).`, hint, { cause: error });
}
