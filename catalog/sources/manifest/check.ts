import { formatBytes, limits } from "../../../schema/limits.ts";
import type { Manifest } from "../../../schema/manifest.ts";
import { manifestFileSchema, PACKED_VERSION, unpack } from "../../../schema/packed-manifest.ts";
import { digestOfFiles } from "../../base/digest.ts";
import { UserError } from "../../base/errors.ts";
import { decodeText, oneLine } from "../../base/text.ts";
import { TARBALL_FILE } from "../../base/version.ts";
import { type AnyRelease, storedReleasesOf } from "../../model/shared-files.ts";
import { instructionsTooLong, limitPassed } from "../../read/discover/skill-files.ts";
import { isTooDense, parseFailFast } from "./parse-limits.ts";
import { subfolderOf } from "./subfolder.ts";

/** A manifest from a host that may lie, as one that the rest of the program can trust. Keeps the skills in `folder`. */
export function checkManifest(bytes: Uint8Array, address: string, folder: string): Manifest {
  const refuse = (problem: string) =>
    new UserError(`${address} is not a valid manifest (${oneLine(problem)}); rebuild it.`);
  const text = decodeText(bytes);
  if (isTooDense(text)) throw refuse("it holds far more values than a catalog of its size could");
  const manifest = unpack(parseFailFast(manifestFileSchema, parseJson(text, address), refuse), refuse);
  const ids = new Set<string>();
  for (const skill of manifest.skills) {
    const problem = ids.has(skill.id) ? "is listed twice" : storedReleasesOf(skill).map(problemIn).find(Boolean);
    if (problem) throw refuse(`${skill.id} ${problem}`);
    ids.add(skill.id);
  }
  if (manifest.search && manifest.search.size > limits.searchIndexBytes) {
    throw refuse(`its search index is past the limit of ${formatBytes(limits.searchIndexBytes)}`);
  }
  return withinLimits(folder ? subfolderOf(manifest, folder) : manifest);
}

function parseJson(text: string, address: string): Record<string, unknown> {
  if (/^\s*</.test(text)) {
    throw new UserError(
      `${address} is a web page, not a manifest; name the manifest.json at the root of a built catalog.`,
    );
  }
  let json: Record<string, unknown> | null;
  try {
    json = JSON.parse(text);
  } catch {
    throw new UserError(`${address} is not JSON, or was cut short; check the address, or rebuild the catalog.`);
  }
  const version = json?.schemaVersion;
  if (!json || typeof version !== "number") {
    throw new UserError(`${address} has no schemaVersion; name a manifest.json that skillquay build wrote.`);
  }
  if (version > PACKED_VERSION) {
    throw new UserError(
      `${address} has schemaVersion ${version}, and this Skillquay reads ${PACKED_VERSION}; upgrade it.`,
      `The catalog's site has the newer one: install ${address.replace(/[^/\\?]*(\?.*)?$/, TARBALL_FILE)} as its Connect page says.`,
    );
  }
  return json;
}

function problemIn({ files, entry, digest }: AnyRelease): string | undefined {
  const paths = new Set(files.map(({ path }) => path));
  if (paths.size < files.length) return "lists a file twice";
  if (!paths.has(entry)) return "does not list its instructions among its files";
  return digestOfFiles(files) === digest ? undefined : "has a digest that is not that of its files";
}

/** Leaves out what is past a limit, and says why. */
function withinLimits(manifest: Manifest): Manifest {
  const unavailable = [...manifest.unavailable];
  function fits(release: AnyRelease, id: string, version?: string): boolean {
    const reason = limitPassedBy(release);
    if (reason) unavailable.push({ id, version, cause: "unreadable", reason });
    return !reason;
  }
  const skills = manifest.skills
    .filter((skill) => fits(skill, skill.id))
    .map((skill) => ({ ...skill, releases: skill.releases?.filter((past) => fits(past, skill.id, past.version)) }));
  const ids = new Set(skills.map(({ id }) => id));
  const featured = manifest.featured.filter((id) => ids.has(id));
  const logo = manifest.logo && manifest.logo.size <= limits.fileBytes ? manifest.logo : undefined;
  // The published index numbers skills by their position, so it fits no other list.
  const changes = skills.length < manifest.skills.length && { featured, search: undefined };
  return { ...manifest, logo, unavailable, skills, ...changes };
}

function limitPassedBy({ files, entry, shared = [] }: AnyRelease): string | undefined {
  return instructionsTooLong(files.find(({ path }) => path === entry)) ?? limitPassed(files) ?? limitPassed(shared);
}
