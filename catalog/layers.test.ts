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

/**
 * The files of each folder that others may import. A folder that is loaded whole has one `index.ts`. Elsewhere such a
 * file would make every command load the whole folder as it starts. All of base/ and model/ may be imported.
 */
const PUBLIC_FILES = {
  authoring: `init new-skill package-url submit workspace`,
  cache: `cached entries last-good location prune`,
  connect: `agent-settings agents connect files/settings-file launch locations names news settings
    source-token`,
  gate: `index`,
  git: `index`,
  history: `find-releases log read-history skill-history timeline with-all-states`,
  install: `connected/catalog-id connected/find-installed connected/keep-current connected/project-lock fetch/source-opener
    lock/install-state lock/locked-source operations/install operations/remove operations/restore
    operations/update outcome target`,
  lint: `capabilities/index capabilities/kinds capabilities/plugin change compatibility/hosts
    compatibility/skills-installer dead-references fixes/index lint-plugins lint-skill lint-source
    match-withdrawals plugin-folders requirements rule rules/index rules/portability/lfs
    rules/quality/broken-link rules/quality/escaping-link
    rules/quality/unmet-requirement rules/release/withheld-skill
    rules/safety/index safety-errors score`,
  live: `index`,
  publish: `channels/index channels/marketplace channels/names content output pack-copy replace-output zip`,
  read: `assign-ids discover/in-folders discover/index discover/skill-files evals frontmatter/delimiters
    frontmatter/fields frontmatter/findings frontmatter/parse frontmatter/restrictions frontmatter/sidecar
    lint-rules/examples lint-rules/reader-rules lint-rules/rule lint-rules/run-rules load-tree loader-notes
    open-file open-skill plugins/declarations plugins/json-files plugins/parts plugins/plugins
    publishing/earlier-digests publishing/internal-skills publishing/published-tree publishing/read-rules
    publishing/rule-files read-records read-tree restrictions-of
    shared/destinations shared/markdown-spans shared/references shared/share skill-record upstream
    yaml/block yaml/lenient`,
  search: `background/background duplicates english popularity prompt/explain prompt/sessions prompt/suggest
    ranking/hits related search topics topics/subjects typos words`,
  "search-index": `format lists postings search-index`,
  sources: `additional git/host git/ref named-sources open-additional open-catalog open-index parse-spec
    remote/http-request remote/proxy remote/retry-policy remote/token-origin restricted/overlap source
    tree/cached-commit tree/find-root tree/open-tree tree/working-tree views`,
  tree: `index`,
  usage: `insights log needs read-logs tally who-loaded`,
};

const layerOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));
const folderOf = (path) => path.split("/")[1];

const sourceFilesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => `${folder}/${path.replaceAll("\\", "/")}`)
    .filter((path) => /\.(ts|astro)$/.test(path) && !path.endsWith(".test.ts"));
const sourceFiles = sourceFilesIn("catalog");

/** By default, static, dynamic and type imports alike. */
function importsOf(file, pattern = /(?:\bfrom |\bimport[ (]\s*)"(\.[^"]+)"/g) {
  const specifiers = readFileSync(file, "utf8").matchAll(pattern);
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

test("a folder is entered only through its public files", () => {
  const files = ["index.ts", ...["catalog", "mcp", "site", "scripts/cli"].flatMap(sourceFilesIn)];
  // A dynamic import names its file, so that no more than that is loaded.
  const entered = files.flatMap((file) =>
    importsOf(file, /\bfrom "(\.[^"]+)"/g).filter(
      (target) => /^catalog\/(?!base|model)/.test(target) && !file.startsWith(`catalog/${folderOf(target)}/`),
    ),
  );
  const listed = Object.entries(PUBLIC_FILES).flatMap(([folder, names]) =>
    names.split(/\s+/).map((name) => `catalog/${folder}/${name}.ts`),
  );
  expect([...new Set(entered)].sort(), "Use a public file, or change PUBLIC_FILES").toEqual(listed.sort());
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
