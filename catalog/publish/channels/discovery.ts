import { contentUrl } from "../../../schema/content-url.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { byDigest, LoopCache } from "../../cache/cached.ts";
import { installerTakes } from "../../lint/compatibility/skills-installer.ts";
import { type Catalog, entryOf } from "../../model/catalog.ts";
import { flatNames } from "./names.ts";

const INDEX_FILE = ".well-known/agent-skills/index.json";
const SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

/** By path, an index of the catalog and one of each skill, since the installer downloads all that an index lists. */
export async function discoveryIndexes(catalog: Catalog): Promise<Map<string, object>> {
  const listed: Skill[] = [];
  const cache = new LoopCache("installer");
  for await (const [skill, files] of catalog.stream(catalog.skills, (skill) => [entryOf(skill)])) {
    cache.startItem(skill.id);
    if (await cache.get(installerTakes, { skill, entry: byDigest(entryOf({ ...skill, files })) })) listed.push(skill);
  }
  cache.save();

  function indexAt(path: string, skills: Skill[], nameFor: (id: string) => string | undefined): [string, object] {
    const root = "../".repeat(path.split("/").length - 1);
    const entries = skills.flatMap(({ id, description, archive }) => {
      if (!archive) return [];
      const url = root + contentUrl(catalog.manifest, archive, "zip");
      return [{ name: nameFor(id), type: "archive", description, url, digest: archive.digest }];
    });
    return [path, { $schema: SCHEMA, skills: entries }];
  }

  const names = flatNames(catalog.skills);
  return new Map([
    indexAt(INDEX_FILE, listed, (id) => names.get(id)),
    ...listed.map((skill) => indexAt(`skills/${skill.id}/${INDEX_FILE}`, [skill], nameOf)),
  ]);
}
