import type { Finding } from "../../../schema/finding.ts";
import type { Manifest, Release, Skill } from "../../../schema/manifest.ts";
import { cached, type Unkeyed, unkeyed } from "../../cache/cached.ts";
import type { Catalog } from "../../model/catalog.ts";
import { allFilesOf } from "../../model/disk-layout.ts";
import { pinOf } from "../../model/pins.ts";
import { hideReleases } from "../../model/publishing/hide-releases.ts";
import { storedReleasesOf } from "../../model/shared-files.ts";

/** An additional source cannot waive a safety error, and a manifest does not show what its own build waived. */
export async function withoutUnsafeSkills(catalog: Catalog): Promise<Manifest> {
  const input = { revision: catalog.revision, catalog: unkeyed(catalog) };
  const errors = new Map(await cached(safetyErrorsByRelease, input));
  const withErrors = <Any extends Skill | Release>(release: Any): Any => ({
    ...release,
    findings: errors.get(pinOf(release)) ?? release.findings,
  });
  const skills = catalog.skills.map((skill) => ({ ...withErrors(skill), releases: skill.releases?.map(withErrors) }));
  return hideReleases({ ...catalog.manifest, skills }, []);
}

/** The safety errors of each release that has any, by its pin. */
async function safetyErrorsByRelease({ catalog: { value: catalog } }: { catalog: Unkeyed<Catalog> }) {
  const { safetyErrorsIn } = await import("../../lint/safety-errors.ts");
  const errors: [string, Finding[]][] = [];
  for await (const [release, files] of catalog.stream(catalog.skills.flatMap(storedReleasesOf), allFilesOf)) {
    const findings = safetyErrorsIn(files);
    if (findings.length > 0) errors.push([pinOf(release), findings]);
  }
  return errors;
}
