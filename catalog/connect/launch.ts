// How an agent starts the server: the program, and the arguments that name its sources.
import { isAbsolute, resolve } from "node:path";
import { isInside, realPath, relativePath } from "../base/disk-paths.ts";
import { findProgram } from "../base/programs.ts";
import { isUrl } from "../base/repository-url.ts";
import { npxFrom } from "../base/shell.ts";
import type { Target } from "../install/target.ts";
import type { SourceSpec } from "../sources/source.ts";
import type { McpAgent } from "./agents.ts";

/** The copy of Skillquay that is running. */
export interface RunningCopy {
  script: string;
  /** The git or tarball URL that it came from, if that is known. */
  packageUrl?: string;
}

/** `skillquay` if that is on the PATH, since it means the same on every machine. It is never fetched by name. */
export function programFor(agent: Pick<McpAgent, "needsFullPaths">, target: Target, copy: RunningCopy): string[] {
  const fullPaths = [process.execPath, copy.script];
  if (agent.needsFullPaths) return fullPaths;
  if (findProgram("skillquay")) return ["skillquay"];
  const isTemporary = /[/\\]_npx[/\\]/.test(copy.script);
  return copy.packageUrl && (isTemporary || !target.global) ? npxFrom(copy.packageUrl) : fullPaths;
}

/** A project names its own folders, and those typed as relative paths, from its top folder. */
export function sourceArguments(sources: readonly SourceSpec[], target: Target, projectVariable?: string): string[] {
  const isRelative = ({ location }: SourceSpec) =>
    !target.global && !isUrl(location) && (!isAbsolute(location) || isInside(realPath(location), target.root));
  const words = sources.map((spec) => {
    if (isUrl(spec.location)) return typed(spec);
    const path = realPath(resolve(spec.location));
    if (!isRelative(spec)) return typed({ ...spec, location: path });
    const way = `${projectVariable ?? "."}/${relativePath(target.root, path)}`;
    return typed({ ...spec, location: way.replace(/\/\.$/, "").replace(/^\.\/\.\./, "..") });
  });
  return sources.some(isRelative) && !projectVariable ? ["--project", ...words] : words;
}

/** The reverse of `parseSpec`. */
function typed({ scope, location, ref = "", path }: SourceSpec): string {
  const part = path ? `${ref}:${path}` : ref;
  return (scope ? `${scope}=` : "") + location + (part && `#${part}`);
}
