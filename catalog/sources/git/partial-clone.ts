import { isArchive } from "../../../schema/names.ts";
import { baseName, parentOf } from "../../base/paths.ts";
import { missingAmong, records, runGit } from "../../git/local.ts";
import { untilMissing } from "../../git/missing-objects.ts";
import { isMarker } from "../../model/markers.ts";
import { pluginFormatOf } from "../../model/plugins/file-names.ts";
import { GIT_MODE } from "../../tree/commit.ts";
import { isRuleFile } from "../../tree/rule-files.ts";
import { isHostFailure, type RetryPolicy } from "../remote/retry-policy.ts";
import type { Clone, GitClones } from "./clones.ts";

/** Each round costs a fetch and a fresh start. Past this many, the whole clone is the quicker way. */
const MAX_ROUNDS = 30;

/** Runs `read` and, if the clone is partial, fetches the files that it turns out to need. */
export async function readPartial<Result>(
  clones: GitClones,
  clone: Clone,
  retryPolicy: RetryPolicy,
  read: () => Promise<Result>,
): Promise<Result> {
  if (!clone.isPartial) return read();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const outcome = await untilMissing(clone.repository, read);
    if ("result" in outcome) return outcome.result;
    try {
      await clones.fetchObjects(clone, await withLikelyNext(clone, outcome.missing), retryPolicy);
    } catch (error) {
      if (retryPolicy.offline || isHostFailure(error)) throw error;
      // Some hosts can leave files out, and yet give none by its hash.
      break;
    }
  }
  await clones.restore({ ...clone, isPartial: false }, retryPolicy);
  return read();
}

/**
 * Saves rounds: every reading needs the links, configs and plugin manifests. Whoever reads one SKILL.md reads them all,
 * and so with the archives in a folder.
 */
async function withLikelyNext({ repository, commit }: Clone, missing: string[]): Promise<string[]> {
  const entries = records(await runGit(repository, ["ls-tree", "-r", "-z", commit])).map((record) => {
    const [mode, , oid = ""] = record.split(/\s/, 3);
    return { mode, oid, path: record.slice(record.indexOf("\t") + 1) };
  });
  const wanted = new Set(missing);
  const kinds = new Set(entries.flatMap(({ oid, path }) => (wanted.has(oid) && kindOf(path)) || []));
  const likely = entries.filter(
    ({ mode, path }) =>
      mode === GIT_MODE.link || isRuleFile(path) || pluginFormatOf(path) || kinds.has(kindOf(path) ?? ""),
  );
  return missingAmong(repository, [...new Set([...missing, ...likely.map(({ oid }) => oid)])]);
}

function kindOf(path: string): string | undefined {
  if (isArchive(path)) return `archive in ${parentOf(path)}`;
  return isMarker(baseName(path)) ? "marker" : undefined;
}
