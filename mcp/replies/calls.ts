import { resolve } from "node:path";
import { pathBelow } from "../../catalog/base/paths.ts";
import { isUrl, withoutCredentials } from "../../catalog/base/repository-url.ts";
import { shellLine } from "../../catalog/base/shell.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { pinOf } from "../../catalog/model/pins.ts";
import { formatSpec } from "../../catalog/sources/parse-spec.ts";
import type { SourceSpec } from "../../catalog/sources/source.ts";
import type { Skill } from "../../schema/manifest.ts";
import { MANIFEST_FILE } from "../../schema/names.ts";

const PIN_LENGTH = "sha256:".length + 12;

/** A reference that gives this very content or an error, from any replica and after any refresh. */
export function pinned(skill: Skill): string {
  return `${skill.id}@${pinOf(skill).slice(0, PIN_LENGTH)}`;
}

/** A call, as a model can copy it. */
export function formatCall(tool: string, input: object): string {
  return `${tool} ${JSON.stringify(input)}`;
}

/** The shortest reference that means this release of the skill. */
export function referenceTo(catalog: Catalog, skill: Skill): string {
  return catalog.get(skill.id)?.digest === skill.digest ? skill.id : pinned(skill);
}

const MAX_SOURCE = 200;
/** A remote address that no shell would read anything into. */
const PLAIN_ADDRESS = /^(https?:\/\/|ssh:\/\/|git@)[\w@:./~%+-]+$/;

/** From `sources`, if the agent's machine has opened them, and else from an address that the catalog gives. */
export function installCommandOf(catalog: Catalog, skill: Skill, sources: readonly SourceSpec[] = []) {
  const reference = referenceTo(catalog, skill);
  const install = (id: string, ...from: string[]) =>
    shellLine("skillquay", "install", id, ...from.flatMap((source) => ["--from", source]));
  if (sources.length > 0) return install(reference, ...sources.map(formatSource));

  const isPlain = (address = "") => address.length <= MAX_SOURCE && PLAIN_ADDRESS.test(address);
  const { url } = catalog.manifest;
  // No build has a restricted source.
  if (url && isPlain(url) && !catalog.groupsOf(skill))
    return install(reference, `${url.replace(/\/$/, "")}/${MANIFEST_FILE}`);
  const { repository: location = "", path } = catalog.sourceOf(skill) ?? {};
  if (!isPlain(location)) return undefined;
  return install(pathBelow(reference, skill.scope ?? ""), formatSource({ location, path }));
}

function formatSource({ location, ...spec }: SourceSpec): string {
  return formatSpec({ ...spec, location: isUrl(location) ? withoutCredentials(location) : resolve(location) });
}
