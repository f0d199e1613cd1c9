import fc from "fast-check";
import { expect, test } from "vitest";
import { readSource } from "../catalog/sources/tree/read-source.ts";
import { listFolder } from "../catalog/tree/disk.ts";
import { manifestSchema } from "../schema/manifest.ts";
import { folderOf, skillMd } from "./support/files.ts";
import { repositoryOf } from "./support/git.ts";
import { asSource, open } from "./support/sources.ts";

const seed = 20261231;

const folder = fc.array(fc.constantFrom("skills", ".claude", "a", "b", "a_b", "Thé vert", "用法", "fixtures"), {
  maxLength: 3,
});
const fileAt = (names, content) => fc.tuple(folder, fc.constantFrom(...names), content);
const instructions = fc
  .tuple(fc.constantFrom("a", "b", "constructor", "Not Valid"), fc.constantFrom("One.", "Two.", ""))
  .map(([name, body]) => skillMd(name, { body }));
const entry = fc.oneof(
  fileAt(["SKILL.md"], instructions),
  fileAt(["skill.yaml", "README.md"], fc.constantFrom("version: 1.10\n", "description: a: b\n", "")),
  fileAt(["data.bin", "__proto__", ".env", "x.zip", "1"], fc.uint8Array()),
  fileAt(["run.sh"], fc.constant({ text: "echo", executable: true })),
  fileAt(
    ["link", "SKILL.md"],
    fc.constantFrom(".", "..", "../a", "../a/SKILL.md", "gone", "/").map((symlink) => ({ symlink })),
  ),
);
const tree = fc
  .array(entry, { maxLength: 14, size: "max" })
  .map((entries) =>
    Object.fromEntries(entries.map(([folders, name, content]) => [[...folders, name].join("/"), content])),
  );

async function contentOf(location) {
  const catalog = await open(location);
  const skills = [];
  for (const { id, description, version, digest, path, files } of catalog.skills) {
    const bytes = (await catalog.readFiles(files)).map((file) => Buffer.from(file.bytes).toString("hex"));
    skills.push({ id, description, version, digest, path, files, bytes });
  }
  return { skills, unavailable: catalog.manifest.unavailable, index: Buffer.from((await catalog.searchIndex()).bytes) };
}

test.skipIf(process.platform === "win32")("any tree of files gives the same catalog from disk, git and manifest", () =>
  fc.assert(
    fc.asyncProperty(tree, async (files) => {
      const checkout = repositoryOf({ ...files, "anchor/SKILL.md": skillMd("anchor") });
      const fromDisk = await contentOf(checkout);
      expect(await contentOf(await asSource("git", checkout))).toEqual(fromDisk);
      expect(await contentOf(await asSource("manifest", checkout))).toEqual(fromDisk);
    }),
    { seed, numRuns: 25 },
  ),
);

const YAML_PIECES = [
  "---\n",
  "name",
  "description",
  "metadata",
  "tags",
  "files",
  ": ",
  ":",
  "\n",
  "\r\n",
  "  ",
  "\t",
  "- ",
];
const PUNCTUATION = [
  "[",
  "]",
  "{",
  "}",
  '"',
  "'",
  "&a ",
  "*a",
  "!!binary ",
  "? ",
  "|",
  "#",
  "<<",
  "1.10",
  "\ufeff",
  "\0",
];
const yamlLike = fc
  .array(fc.constantFrom(...YAML_PIECES, ...PUNCTUATION), { maxLength: 30, size: "max" })
  .map((pieces) => pieces.join(""));
const anyBytes = fc.oneof(
  fc.uint8Array(),
  yamlLike,
  yamlLike.map((yaml) => `---\n${yaml}\n---\nBody.`),
);

test("whatever the bytes, the reader and the rules never throw, and a skill is served or explained", () =>
  fc.assert(
    fc.asyncProperty(anyBytes, fc.option(anyBytes), async (skill, sidecar) => {
      const listing = await listFolder(folderOf({ "a/SKILL.md": skill, "a/skill.yaml": sidecar }));
      const { manifest } = await readSource(listing, { publishing: true, trusted: true });
      expect(manifest.skills.length + manifest.unavailable.length).toBe(1);
      expect(manifestSchema.safeParse(manifest).error).toBeUndefined();
    }),
    { seed, numRuns: 1000 },
  ));
