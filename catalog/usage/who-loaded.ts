import { splitReference } from "../../schema/names.ts";
import type { UsageLine } from "../../schema/usage-log.ts";
import { compareText } from "../base/text.ts";
import type { Catalog } from "../model/catalog.ts";
import { idsOf } from "../model/resolve.ts";
import { selects } from "../model/versions.ts";

/** One user's loads of one release. */
export interface UserLoads {
  /** Null for the callers who had not signed in. */
  subject: string | null;
  version: string | null;
  digest: string | null;
  loads: number;
  first: string;
  last: string;
}

export interface WhoLoaded {
  /** The most recent first. */
  users: UserLoads[];
  /** Loads of the skill that were logged without a digest, when a digest was asked for. */
  uncertainLoads: number;
}

/** Who loaded `id`, or the releases that `id@version`, `id@range` or `id@sha256:…` means. */
export async function whoLoaded(
  lines: AsyncIterable<UsageLine>,
  reference: string,
  catalog?: Catalog,
): Promise<WhoLoaded> {
  const { id, version: selector } = splitReference(reference);
  const ids = everyIdOf(id.toLowerCase(), catalog);
  const rows = new Map<string, UserLoads>();
  let uncertainLoads = 0;
  for await (const line of lines) {
    if (line.event !== "load" || !ids.includes(line.id)) continue;
    if (selector?.startsWith("sha256:") && !line.digest) uncertainLoads++;
    if (!selects(selector, line) && !selects(selector, { digest: line.pin })) continue;
    const { subject = null, version = null, time } = line;
    const digest = line.pin ?? line.digest ?? null;
    const key = JSON.stringify([subject, version, digest]);
    const row = rows.get(key) ?? { subject, version, digest, loads: 0, first: time, last: time };
    const [first, , last] = [row.first, time, row.last].sort() as [string, string, string];
    rows.set(key, { ...row, loads: row.loads + 1, first, last });
  }
  const users = [...rows.values()].sort((a, b) => compareText(b.last, a.last));
  return { users, uncertainLoads };
}

/** A renamed skill was logged under its former ids too. */
function everyIdOf(id: string, catalog: Catalog | undefined): string[] {
  // A skill that is being recalled may have no release left in the catalog.
  const entries = catalog ? [...catalog.skills, ...catalog.manifest.unavailable] : [];
  return [id, ...entries.map(idsOf).flatMap((ids) => (ids.includes(id) ? ids : []))];
}
