// A skill can hold another's files, by nesting or by a link. They must leave it when that other skill is hidden.
import type { Finding } from "../../../schema/finding.ts";
import type { Inclusion } from "../../../schema/manifest.ts";
import { groupBy } from "../../base/collections.ts";
import { isWithholding } from "../../model/finding.ts";
import type { Candidate } from "../discover/in-folders.ts";

/** What is known of a skill once it has been read. */
export type Owner = Omit<Inclusion, "files"> & { findings: Finding[] };

/** `owners` are by their folder. A withheld one keeps its errors, so that `hideReleases` takes its files out. */
export function inclusionsOf({ files }: Candidate, owners: ReadonlyMap<string, Owner>): Inclusion[] | undefined {
  const inclusions = [...groupBy(files, ({ owner }) => owner)].flatMap(([folder, borrowed]) => {
    const owner = folder !== undefined && owners.get(folder);
    const paths = borrowed.map(({ path }) => path);
    return owner ? inclusionOf(owner, paths) : [];
  });
  return inclusions.length > 0 ? inclusions : undefined;
}

export function inclusionOf({ name, path, version, digest, findings }: Owner, files: string[]): Inclusion {
  const errors = findings.filter(isWithholding);
  return { name, path, version, digest, files, ...(errors.length > 0 && { findings: errors }) };
}
