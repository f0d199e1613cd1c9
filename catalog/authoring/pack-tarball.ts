import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { cleanPath } from "../base/paths.ts";

/** An installed or built copy of Skillquay as a tarball that npm can install. */
export function packCopy(folder: string): Uint8Array {
  // Its scripts build from sources that are not in the tarball.
  const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const below = (name: string) =>
    readdirSync(join(folder, name), { recursive: true, encoding: "utf8" }).map((path) => cleanPath(`${name}/${path}`));
  const paths = ["LICENSE", ...below("dist"), ...below("schema").filter((path) => path.endsWith(".schema.json"))];
  const files = paths
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => ({ name: `package/${path}`, data: readFileSync(join(folder, path)) }));
  return gzipSync(createTar([{ name: "package/package.json", data: JSON.stringify(manifest, null, 2) }, ...files]));
}
