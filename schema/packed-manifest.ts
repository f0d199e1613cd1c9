// In a plugin whose skills all link to each other, every release would repeat every shared file. A packed manifest lists
// each file once. Only `manifest.json` is ever packed: the program works on the plain form.
import * as z from "zod";
import { formatBytes, limits } from "./limits.ts";
import {
  type Inclusion,
  MANIFEST_VERSION,
  type Manifest,
  manifestSchema,
  type Release,
  type SharedFile,
} from "./manifest.ts";

export const PACKED_VERSION = 2;

const plainSkill = manifestSchema.shape.skills.element;
const indexSchema = z.int().min(0);

const listedFileSchema = plainSkill.shape.shared
  .unwrap()
  .element.omit({ namedBy: true })
  .extend({
    skill: plainSkill.shape.includes
      .unwrap()
      .element.omit({ files: true, shared: true })
      .optional()
      .describe("The skill that it belongs to."),
  });

const packedShape = {
  sharedRuns: z
    .array(z.tuple([indexSchema, indexSchema, z.union([indexSchema, z.string()])]))
    .optional()
    .describe(
      "In place of shared: [first, count, namedBy] for each run of sharedFiles. namedBy is an index or a path.",
    ),
};

/** Either form. */
export const manifestFileSchema = manifestSchema
  .extend({
    schemaVersion: z.literal([MANIFEST_VERSION, PACKED_VERSION]),
    sharedFiles: z.array(listedFileSchema).optional().describe("In version 2, the shared files of all releases."),
    skills: z
      .array(
        plainSkill.extend({
          ...packedShape,
          releases: z
            .array(plainSkill.shape.releases.unwrap().element.extend(packedShape))
            .optional()
            .describe("Past releases, newest first."),
        }),
      )
      .describe("In order of id."),
  })
  .meta({ title: "Skillquay manifest" });

type ManifestFile = z.infer<typeof manifestFileSchema>;
type ListedFile = z.infer<typeof listedFileSchema>;
type Run = NonNullable<z.infer<typeof packedShape.sharedRuns>>[number];
type Sharing = Pick<Release, "shared" | "includes"> & { sharedRuns?: Run[] };

/** Version 0.2.0 reads only the plain form, so that is written until packing saves this much. */
const MIN_SAVED_BYTES = 256 * 1024;

export function formatManifest(manifest: Manifest): string {
  const plain = JSON.stringify(manifest);
  const packed = plain.includes('"namedBy"') ? JSON.stringify(pack(manifest)) : plain;
  return `${plain.length - packed.length < MIN_SAVED_BYTES ? plain : packed}\n`;
}

function pack(manifest: Manifest): ManifestFile {
  const sharedFiles: ListedFile[] = [];
  const indexes = new Map<string, number>();
  function packRelease<Any extends Sharing>({ shared = [], includes, ...release }: Any) {
    const owners = includes?.filter(isOwner) ?? [];
    const ownerOf = new Map(owners.flatMap(({ files, shared = [], ...skill }) => shared.map((path) => [path, skill])));
    const inRelease = new Map<string, number>();
    const runs: Run[] = [];
    for (const { namedBy, ...content } of shared) {
      const file = { ...content, skill: ownerOf.get(content.path) };
      const key = JSON.stringify(file);
      const [index, last] = [indexes.get(key) ?? sharedFiles.push(file) - 1, runs.at(-1)];
      const by = inRelease.get(namedBy) ?? namedBy;
      if (last && last[0] + last[1] === index && last[2] === by) last[1]++;
      else runs.push([index, 1, by]);
      indexes.set(key, index);
      inRelease.set(file.path, index);
    }
    const sharedRuns = runs.length > 0 ? runs : undefined;
    return { ...release, includes: includes?.filter((each) => !isOwner(each)), sharedRuns };
  }
  const skills = manifest.skills.map((skill) => ({
    ...packRelease(skill),
    releases: skill.releases?.map(packRelease),
  }));
  return { ...manifest, schemaVersion: PACKED_VERSION, skills, sharedFiles };
}

/** It is included only because shared files are its own, so those files can say so. */
const isOwner = ({ files, shared = [] }: Inclusion) => files.length === 0 && shared.length > 0;

export function unpack({ sharedFiles = [], ...manifest }: ManifestFile, refuse: (problem: string) => Error): Manifest {
  const sizes = sharedFiles.map((file) => JSON.stringify(file).length);
  // A few runs can stand for any number of files.
  let bytesLeft = limits.manifestBytes;
  function fileAt(index: number): ListedFile {
    const file = sharedFiles[index];
    if (!file) throw refuse(`sharedFiles has no file ${index}`);
    return file;
  }
  function unpackRelease<Any extends Sharing>({ sharedRuns, ...release }: Any) {
    if (!sharedRuns) return release;
    const shared: SharedFile[] = [];
    const owners = new Map<string, Inclusion>();
    for (const [first, count, by] of sharedRuns) {
      const namedBy = typeof by === "string" ? by : fileAt(by).path;
      for (let index = first; index < first + count; index++) {
        const { skill, ...file } = fileAt(index);
        bytesLeft -= (sizes[index] ?? 0) + namedBy.length;
        if (bytesLeft < 0) throw refuse(`unpacked, it is past the limit of ${formatBytes(limits.manifestBytes)}`);
        shared.push({ ...file, namedBy });
        if (skill && !owners.has(skill.path)) owners.set(skill.path, { ...skill, files: [], shared: [] });
        if (skill) owners.get(skill.path)?.shared?.push(file.path);
      }
    }
    return {
      ...release,
      shared,
      includes: owners.size > 0 ? [...(release.includes ?? []), ...owners.values()] : release.includes,
    };
  }
  const skills = manifest.skills.map((skill) => ({
    ...unpackRelease(skill),
    releases: skill.releases?.map(unpackRelease),
  }));
  return { ...manifest, schemaVersion: MANIFEST_VERSION, skills };
}
