// How an agent starts the server: the program, and the arguments that name its sources.

import { isAbsolute, resolve } from "node:path";
import { isInside, realPath, relativePath } from "../base/disk-paths.ts";
import { findProgram } from "../base/programs.ts";
import { isUrl } from "../base/repository-url.ts";
import { npxFrom } from "../base/shell.ts";
import type { Target } from "../install/target.ts";
import { formatSpec } from "../sources/parse-spec.ts";
import type { SourceSpec } from "../sources/source.ts";
import type { Program } from "./settings.ts";

/**
 * How to start the copy of Skillquay at `script`, which came from `packageUrl` if that is known. `skillquay` is best,
 * since it means the same on every machine. It is never fetched by name.
 */
export function programFor(target: Target, script: string, packageUrl: string | undefined): Program {
  const fullPaths = [lastingNodePath(), script];
  const isInNpxCache = /[/\\]_npx[/\\]/.test(script);
  // There `skillquay` is a script, which PowerShell refuses by default and which a file in a project can stand in for.
  if (process.platform === "win32" && target.global && !isInNpxCache) return { fullPaths, program: fullPaths };
  const wantsNpx = packageUrl && (isInNpxCache || !target.global);
  return { fullPaths, program: findProgram("skillquay") ? ["skillquay"] : wantsNpx ? npxFrom(packageUrl) : fullPaths };
}

/** Homebrew deletes the folder of a Node that it upgrades, and keeps the link on the PATH. fnm's links last for one shell. */
function lastingNodePath(): string {
  const link = findProgram("node");
  const isLasting = link && !link.includes("fnm_multishells") && realPath(link) === realPath(process.execPath);
  return isLasting ? link : process.execPath;
}

/** A project names its own files, and those typed as relative paths, from its top folder. */
export function pathArgument(typed: string, target: Target): string {
  const path = realPath(resolve(typed));
  if (target.global || (isAbsolute(typed) && !isInside(path, target.root))) return path;
  return `./${relativePath(target.root, path)}`.replace(/\/\.$/, "").replace(/^\.\/\.\./, "..");
}

export function sourceArguments(sources: readonly SourceSpec[], target: Target): string[] {
  const specs = sources.map((spec) =>
    isUrl(spec.location) ? spec : { ...spec, location: pathArgument(spec.location, target) },
  );
  return [...(specs.some(({ location }) => location.startsWith(".")) ? ["--project"] : []), ...specs.map(formatSpec)];
}

/** What in a project's entry a colleague's machine would lack. */
export function portabilityWarnings(
  { program }: Program,
  specs: readonly SourceSpec[],
  { root }: Target,
  repository?: string,
): string[] {
  const outside = specs.filter(({ location }) =>
    isUrl(location) ? location.startsWith("file:") : !isInside(realPath(location), root),
  );
  const remote = (specs[0] && outside.includes(specs[0]) && repository) || "its git URL";
  const warnings = outside.map(
    ({ location }, index) =>
      `${location} is outside the project, so a colleague may not have it. ` +
      `Undo this with --remove, then connect ${index === 0 ? remote : "its git URL"} or pass --global.`,
  );
  if (!isAbsolute(program[0] as string)) return warnings;
  return [
    ...warnings,
    "skillquay is not on your PATH, so the entry has the full path of this copy, which a colleague does not have. " +
      "Put it on the PATH and run this again before you commit.",
  ];
}
