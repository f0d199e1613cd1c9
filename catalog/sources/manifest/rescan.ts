import type { Manifest, Unavailable } from "../../../schema/manifest.ts";
import { derivedJson } from "../../cache/derived.ts";
import type { Catalog } from "../../model/catalog.ts";
import { atRelease } from "../../model/resolve.ts";
import { withheldEntry } from "../../model/withheld.ts";

/** An additional source cannot waive a safety error, and a manifest does not show what its own build waived. */
export async function withoutUnsafeSkills(catalog: Catalog): Promise<Manifest> {
  const withheld = await derivedJson(["unsafe", catalog.revision], () => scan(catalog));
  const isWithheld = (id: string, version?: string) =>
    withheld.some((entry) => entry.id === id && entry.version === version);
  const skills = catalog.skills
    .filter(({ id }) => !isWithheld(id))
    .map((skill) => ({ ...skill, releases: skill.releases?.filter(({ version }) => !isWithheld(skill.id, version)) }));
  return { ...catalog.manifest, skills, unavailable: [...catalog.manifest.unavailable, ...withheld] };
}

async function scan(catalog: Catalog): Promise<Unavailable[]> {
  const { safetyErrorsIn } = await import("../../lint/safety-errors.ts");
  const releases = catalog.skills.flatMap((skill) => [
    { skill, version: undefined },
    ...(skill.releases ?? []).map((release) => ({ skill: atRelease(skill, release), version: release.version })),
  ]);
  const withheld: Unavailable[] = [];
  for await (const [{ skill, version }, files] of catalog.stream(releases, ({ skill }) => skill.files)) {
    const findings = safetyErrorsIn(files);
    if (findings.length > 0) withheld.push({ ...withheldEntry({ id: skill.id, findings }), version });
  }
  return withheld;
}
