import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isContainedPath } from "../../schema/names.ts";
import { UserError } from "../base/errors.ts";
import { isSkippedName } from "../base/skipped-names.ts";
import { removeTree, swapPaths, withStaging } from "../base/staging.ts";
import { compareText } from "../base/text.ts";

/** Lists what a build wrote at its top level, so that the next one deletes nothing else. */
const RECEIPT = ".skillquay-build";

/** A folder being filled by a build. */
export class Output {
  readonly directory: string;
  readonly #folders = new Set<string>();

  constructor(directory: string) {
    this.directory = directory;
  }

  write(path: string, content: Uint8Array | string): void {
    if (!isContainedPath(path)) throw new Error(`${path} would leave the output folder.`);
    const file = join(this.directory, path);
    const folder = dirname(file);
    if (!this.#folders.has(folder)) mkdirSync(folder, { recursive: true });
    this.#folders.add(folder);
    writeFileSync(file, content);
  }
}

/** Fills a folder aside and then swaps it in, so that a failed build leaves the last one as it was. */
export async function replaceOutput<Result>(out: string, fill: (output: Output) => Promise<Result>): Promise<Result> {
  const target = existsSync(out) ? realpathSync(out) : resolve(out);
  checkReplaceable(target);
  mkdirSync(dirname(target), { recursive: true });
  return withStaging(dirname(target), async (staging) => {
    process.once("exit", () => removeTree(staging));
    const output = new Output(join(staging, "next"));
    const result = await fill(output);
    output.write(RECEIPT, `${readdirSync(output.directory).sort(compareText).join("\n")}\n`);
    checkReplaceable(target);
    swapPaths([[target, join(staging, "previous")]], [[output.directory, target]]);
    return result;
  });
}

export function checkReplaceable(target: string): void {
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) return;
  const hint = "Give --out a new or empty folder.";
  if (!stats.isDirectory()) throw new UserError(`${target} is a file.`, hint);
  const receipt = join(target, RECEIPT);
  const ours = existsSync(receipt) ? [RECEIPT, ...readFileSync(receipt, "utf8").split(/\r?\n/)] : [];
  const isLitter = (name: string) => isSkippedName(name) && !/^(\.git|node_modules)$/i.test(name);
  const foreign = readdirSync(target).filter((name) => !ours.includes(name) && !isLitter(name));
  if (foreign.length > 0) {
    const named = foreign.slice(0, 3).join(", ") + (foreign.length > 3 ? " and more" : "");
    throw new UserError(`${target} is not replaced: it holds ${named}, which no earlier build wrote.`, hint);
  }
}
