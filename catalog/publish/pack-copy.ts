// A copy of Skillquay as archives. The same copy gives the same bytes, as does a copy that was installed from them.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "fflate";
import { createTar } from "nanotar";
import type { SkillFile } from "../../schema/manifest.ts";
import { contentOf } from "../base/digest.ts";
import { cleanPath } from "../base/paths.ts";
import { byDigest, cached } from "../cache/cached.ts";
import type { WithBytes } from "../model/catalog.ts";
import { zipOf } from "./zip.ts";

export const ENTRY_POINT = "dist/skillquay.js";

/** Where `npm run build` leaves the archives. A package cannot hold itself, so an installed copy makes its own. */
const READY_MADE = "dist/packed";

/** nanotar leaves out these two empty blocks, and without them npm may take a download for truncated. */
const END_OF_TAR = new Uint8Array(2 * 512);

const FORMATS = ["tgz", "zip"] as const;
type Format = (typeof FORMATS)[number];

/** The copy in this folder, as a tarball that npm installs or as a zip. */
export async function packCopy(folder: string, format: Format): Promise<Uint8Array> {
  const readyMade = join(folder, READY_MADE, `skillquay.${format}`);
  if (existsSync(readyMade)) return readFileSync(readyMade);
  return cached(archiveOf, { format, files: filesOf(folder).map(byDigest) });
}

export function packAhead(folder: string): void {
  const files = filesOf(folder);
  mkdirSync(join(folder, READY_MADE));
  for (const format of FORMATS) {
    writeFileSync(join(folder, READY_MADE, `skillquay.${format}`), archiveOf({ format, files }));
  }
}

function filesOf(folder: string): WithBytes<SkillFile>[] {
  const fileOf = (path: string, bytes: Uint8Array) => ({
    ...contentOf(bytes),
    path,
    bytes,
    executable: path === ENTRY_POINT,
  });
  // Its scripts build from sources that are not in the package.
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const below = (name: string) =>
    readdirSync(join(folder, name), { recursive: true, encoding: "utf8" }).map((path) => cleanPath(`${name}/${path}`));
  const paths = [
    "LICENSE",
    ...below("dist").filter((path) => !path.endsWith(".map")),
    ...below("schema").filter((path) => path.endsWith(".schema.json")),
  ].filter((path) => statSync(join(folder, path)).isFile());
  return [
    fileOf("package.json", Buffer.from(JSON.stringify(manifest, null, 2))),
    ...paths.sort().map((path) => fileOf(path, readFileSync(join(folder, path)))),
  ];
}

function archiveOf({ format, files }: { format: Format; files: WithBytes<SkillFile>[] }): Uint8Array {
  if (format === "zip") return zipOf(files);
  const members = files.map(({ path, bytes, executable }) => ({
    name: `package/${path}`,
    data: bytes,
    attrs: { mode: executable ? "755" : "644", mtime: Date.UTC(2000, 0, 1) },
  }));
  return gzipSync(Buffer.concat([createTar(members), END_OF_TAR]), { level: 3, mtime: 0 });
}
