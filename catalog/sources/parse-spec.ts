import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { UsageError } from "../base/errors.ts";
import { parsePageUrl } from "../base/forge-url.ts";
import type { OpenOptions, SourceSpec } from "./source.ts";

const SCOPE = /^(?:(?<scope>[a-z0-9]+(?:-[a-z0-9]+)*)=)?/.source;
/** Once an address has a path, a `#` is no part of a password, and a ref such as `fix/#12` or `cli@1.2` may follow. */
const URL_SPEC = new RegExp(
  `${SCOPE}(?<location>(?:\\w+://(?:[^/]*@)?[^/:#]*(?::\\d+)?/|[\\w.-]+@[\\w.-]+:)[^#]*)#(?<ref>[^:]*)(?::(?<path>.*))?$`,
  "s",
);
const ANY_SPEC = new RegExp(`${SCOPE}(?<location>.+?)(?:#(?<ref>[^:#@]*)(?::(?<path>[^#@]*))?)?$`, "s");

/** `[scope=]location[#ref[:sub-folder]]`, as typed on the command line. A path that exists is taken as it is. */
export function parseSpec(typed: string): SourceSpec {
  if (typed.trim() === "") throw new UsageError("The source is empty; name a folder, a git URL or a manifest.json.");
  if (existsSync(typed)) return { location: typed };
  const { scope, location = typed, ref, path } = (URL_SPEC.exec(typed) ?? ANY_SPEC.exec(typed))?.groups ?? {};
  const page = parsePageUrl(location);
  // After the address of a page, `#` starts a heading or a line number.
  if (page) return { ...page, scope };
  return { location: withHome(location), scope, ref: ref || undefined, path: path || undefined };
}

/** The reverse of `parseSpec`. */
export function formatSpec({ scope, location, ref = "", path }: SourceSpec): string {
  const part = path ? `${ref}:${path}` : ref;
  return (scope ? `${scope}=` : "") + location + (part && `#${part}`);
}

/** Gives the address of a web page its `ref` and `path`. A ref or a path that was named beside it wins. */
export async function resolvePage({ page, ...spec }: SourceSpec, options: OpenOptions): Promise<SourceSpec> {
  if (!page) return spec;
  const { splitPage } = await import("./git/resolve-page.ts");
  const { ref, path } = await splitPage(spec, page, options);
  return { ...spec, ref: spec.ref ?? ref, path: spec.path ?? path };
}

/** No shell expands the `~` in an MCP host's settings or in a config. */
export function withHome(location: string): string {
  return location.replace(/^~(?=$|[/\\])/, homedir);
}
