// How an agent starts the server: the program, and the arguments that name its sources.
import { isAbsolute, resolve } from "node:path";
import { isInside, realPath, relativePath } from "../base/disk-paths.ts";
import { findProgram } from "../base/programs.ts";
import { isUrl } from "../base/repository-url.ts";
import { npxFrom } from "../base/shell.ts";
import type { Target } from "../install/target.ts";
import type { SourceSpec } from "../sources/source.ts";
import type { Program } from "./settings.ts";

/**
 * How to start the copy of Skillquay at `script`, which came from `packageUrl` if that is known. `skillquay` is best,
 * since it means the same on every machine. It is never fetched by name.
 */
export function programFor(target: Target, script: string, packageUrl: string | undefined): Program {
  const fullPaths = [process.execPath, script];
  const wantsNpx = packageUrl && (/[/\\]_npx[/\\]/.test(script) || !target.global);
  return { fullPaths, program: findProgram("skillquay") ? ["skillquay"] : wantsNpx ? npxFrom(packageUrl) : fullPaths };
}

/** A project names its own folders, and those typed as relative paths, from its top folder. */
export function sourceArguments(sources: readonly SourceSpec[], target: Target): string[] {
  const isRelative = ({ location }: SourceSpec) =>
    !target.global && !isUrl(location) && (!isAbsolute(location) || isInside(realPath(location), target.root));
  const words = sources.map((spec) => {
    if (isUrl(spec.location)) return typed(spec);
    const path = realPath(resolve(spec.location));
    if (!isRelative(spec)) return typed({ ...spec, location: path });
    const way = `./${relativePath(target.root, path)}`;
    return typed({ ...spec, location: way.replace(/\/\.$/, "").replace(/^\.\/\.\./, "..") });
  });
  return sources.some(isRelative) ? ["--project", ...words] : words;
}

/** The reverse of `parseSpec`. */
function typed({ scope, location, ref = "", path }: SourceSpec): string {
  const part = path ? `${ref}:${path}` : ref;
  return (scope ? `${scope}=` : "") + location + (part && `#${part}`);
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
  if (program[0] !== process.execPath) return warnings;
  return [
    ...warnings,
    "skillquay is not on your PATH, so the entry has the full path of this copy, which a colleague does not have. " +
      "Put it on the PATH and run this again before you commit.",
  ];
}
