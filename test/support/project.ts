import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SourceOpener } from "../../catalog/install/fetch/source-opener.ts";
import { installFrom } from "../../catalog/install/operations/install.ts";
import { removeAll, removeSkills } from "../../catalog/install/operations/remove.ts";
import { restoreSkills } from "../../catalog/install/operations/restore.ts";
import { updateSkills } from "../../catalog/install/operations/update.ts";
import { describeOutcome } from "../../catalog/install/outcome.ts";
import { findTarget } from "../../catalog/install/target.ts";
import { folderOf, tempFolder } from "./files.ts";

/** A project that uses Claude Code, with the installer's commands run in this process. Each gives what it would print. */
export function projectOf(files = {}) {
  const root = folderOf({ "CLAUDE.md": "", ...files });
  const run =
    (command) =>
    async (references = [], { from = [], token, ref, dir, global, ...flags } = {}) => {
      const target = findTarget({ cwd: root, dir, global });
      const sources = [from].flat().map((spec, index) => ({
        ...(spec.location ? spec : { location: spec }),
        ...(index === 0 && { token, ref }),
      }));
      const options = { target, sources, ref, ...flags };
      const outcomes = await command(new SourceOpener(target, sources), [references].flat(), options);
      const lines = outcomes.flatMap((outcome) =>
        outcome.status === "failed"
          ? `error: ${describeOutcome(outcome)}`
          : [describeOutcome(outcome, flags), ...outcome.warnings.map((warning) => `warning: ${warning}`)],
      );
      return lines.join("\n");
    };
  const lockFile = join(root, "skillquay.lock");
  const project = {
    root,
    lockFile,
    install: run(installFrom),
    update: run(updateSkills),
    remove: run((_, references, options) => removeSkills(references, options)),
    installAll: (flags) => run((opener, _, options) => installFrom(opener, "all", options))([], flags),
    removeAll: (flags) => run((_, __, options) => removeAll(options))([], flags),
    restore: (flags) => run((opener, _, options) => restoreSkills(opener, options))([], flags),
    has: (path) => existsSync(join(root, path)),
    read: (path) => readFileSync(join(root, path), "utf8"),
    list: (path) => readdirSync(join(root, path)).sort(),
    lock: () => JSON.parse(readFileSync(lockFile, "utf8")),
    editLock(edit) {
      const lock = project.lock();
      edit(lock.skills, lock);
      writeFileSync(lockFile, JSON.stringify(lock));
    },
    /** The same lock on another machine, which has nothing cached. */
    colleague() {
      process.env.SKILLQUAY_CACHE_DIR = tempFolder();
      return projectOf({ "skillquay.lock": readFileSync(lockFile) });
    },
  };
  return project;
}
