import { skillMd } from "../support/files.ts";

export const json = (value) => JSON.stringify(value, null, 2);

/** The files of a plugin's manifest. */
export const plugin = (folder, fields = {}) => ({
  [`${folder && `${folder}/`}.claude-plugin/plugin.json`]: json({ name: folder.split("/").at(-1) || "kit", ...fields }),
});

export const marketplace = (plugins, fields = {}) => ({
  ".claude-plugin/marketplace.json": json({ name: "acme", owner: { name: "Acme" }, plugins, ...fields }),
});

/** The files of a skill. `metadata` may have `version` and `requires`. */
export function skill(folder, body, metadata) {
  const extra = metadata && `metadata: ${JSON.stringify(metadata)}`;
  return { [`${folder}/SKILL.md`]: skillMd(folder.split("/").at(-1), { body, extra }) };
}

export const sharedPaths = (release) => (release.shared ?? []).map(({ path }) => path).sort();
