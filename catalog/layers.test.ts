import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** A folder of catalog/ may import from the rows above its own, and from nowhere else in catalog/. */
const LAYERS = [
  ["base"],
  ["git", "cache", "search-index"],
  ["tree", "model"],
  ["read", "search"],
  ["lint", "history"],
  ["sources", "publish", "usage"],
  ["live", "gate", "install"],
  ["authoring", "connect"],
];

const layerOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));
const folderOf = (path) => path.split("/")[1];

const sourceFilesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => `${folder}/${path.replaceAll("\\", "/")}`)
    .filter((path) => /\.(ts|astro)$/.test(path) && !path.endsWith(".test.ts"));
const sourceFiles = sourceFilesIn("catalog");

/** Static, dynamic and type imports alike. */
function importsOf(file) {
  const specifiers = readFileSync(file, "utf8").matchAll(/(?:\bfrom |\bimport[ (]\s*)"(\.[^"]+)"/g);
  return Array.from(specifiers, ([, specifier]) => posix.join(posix.dirname(file), specifier));
}

test("every file of catalog/ is in a folder that has a layer", () => {
  const advice = "Move the file into a layer's folder, or add its folder to LAYERS and to docs/architecture.md";
  expect(sourceFiles.length).toBeGreaterThan(100);
  expect(
    sourceFiles.filter((file) => layerOf(folderOf(file)) < 0),
    advice,
  ).toEqual([]);
});

test("a folder imports only from earlier layers", () => {
  const violations = sourceFiles.flatMap((file) =>
    importsOf(file)
      .filter((target) => target.startsWith("catalog/") && folderOf(target) !== folderOf(file))
      .filter((target) => layerOf(folderOf(target)) >= layerOf(folderOf(file)))
      .map(
        (target) => `${file} (layer ${layerOf(folderOf(file))}) imports ${target} (layer ${layerOf(folderOf(target))})`,
      ),
  );
  const advice = "Move what is imported to an earlier layer, or have a later layer pass it in as an argument";
  expect(violations, advice).toEqual([]);
});

/** Each as the files that it goes through. */
function cyclesIn(imports) {
  const visited = new Set();
  function from(file, trail) {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(" → ")];
    if (visited.has(file)) return [];
    visited.add(file);
    return (imports[file] ?? []).flatMap((target) => from(target, [...trail, file]));
  }
  return Object.keys(imports).flatMap((file) => from(file, []));
}

test("no file imports itself by way of others", () => {
  expect(cyclesIn({ a: ["b", "c"], b: ["c"], c: ["d"], d: ["b"] })).toEqual(["b → c → d → b"]);
  const files = ["index.ts", ...["schema", "catalog", "mcp", "site", "scripts"].flatMap(sourceFilesIn)];
  const imports = Object.fromEntries(files.map((file) => [file, importsOf(file)]));
  expect(cyclesIn(imports), "Move what both need to a file that imports neither").toEqual([]);
});
