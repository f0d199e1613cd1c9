import { posix } from "node:path";
import { zipSync } from "fflate";
import { skillMd } from "../support/files.ts";
import { open } from "../support/sources.ts";

/** A plain skill in each of these folders. */
export const skills = (...folders) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/SKILL.md`, skillMd(posix.basename(folder))]));

/** The skill in a folder, at a version. */
export const release = (folder, version, fields) => ({
  [`${folder}/SKILL.md`]: skillMd(posix.basename(folder), { version, body: `${folder} as of ${version}.`, ...fields }),
});

export const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])), {
    mtime: "2026-01-01",
  });

export const idsOf = (catalog) => catalog.skills.map(({ id }) => id);

export const filesOf = (catalog, reference) => catalog.resolve(reference).files.map(({ path }) => path);

/** Every release that is served, as `id@version`. */
export const releasesOf = (catalog) =>
  catalog.skills.flatMap((skill) =>
    [skill, ...(skill.releases ?? [])].map(({ version }) => `${skill.id}@${version ?? ""}`),
  );

export async function warningsOf(location) {
  const warnings = [];
  await open(location, { onWarning: (text) => warnings.push(text) });
  return warnings;
}
