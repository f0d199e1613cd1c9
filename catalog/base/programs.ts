// Where programs are looked for. We often run inside a catalog, and none of its files may ever be run.
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";

/** npm puts this folder of the current project on the PATH of what it runs. */
const PROJECT_PROGRAMS = /node_modules[/\\]\.bin/i;

/** The PATH without the entries that lead into the current folder: empty ones, relative ones, and npm's. */
function programFolders(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).map((entry) => entry.replace(/^"(.*)"$/, "$1"));
  return folders.filter((folder) => isAbsolute(folder) && !PROJECT_PROGRAMS.test(folder));
}

/** A program's full path. Never start one by its bare name: Windows would look in the working folder first. */
export function findProgram(name: string, pathExt?: string): string | undefined {
  if (isAbsolute(name)) return name;
  for (const folder of programFolders()) {
    const found = which.sync(join(folder, name), { nothrow: true, pathExt });
    if (found) return found;
  }
  return undefined;
}

/** An environment in which a child keeps to the same folders when it starts a program, as git starts ssh. */
export function withSafePath(env: NodeJS.ProcessEnv): Record<string, string> {
  const path = programFolders().join(delimiter);
  return {
    // Windows spells it Path.
    ...Object.fromEntries(Object.entries(env).filter(([name]) => name.toUpperCase() !== "PATH")),
    ...(path && { PATH: path }),
    NoDefaultCurrentDirectoryInExePath: "1",
  };
}
