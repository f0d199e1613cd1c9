// What a plugin holds besides skills. Only names are kept, and nothing here is ever run.
import type { PluginPart } from "../../../schema/manifest.ts";
import { baseName, joinPath } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { type Declaration, pathsAt } from "./declarations.ts";
import { listIn, objectIn, readJsonFiles, textIn } from "./json-files.ts";

interface PartFormat {
  kind: string;
  /** The manifest's field, which gives paths or holds the parts inline. */
  key: string;
  /** Where agents look without being told. */
  defaults: string[];
  /** For parts that are a file each: which files count. The others are entries in a JSON file. */
  files?: RegExp;
}

const PART_FORMATS: PartFormat[] = [
  { kind: "hook", key: "hooks", defaults: ["hooks/hooks.json"] },
  { kind: "MCP server", key: "mcpServers", defaults: [".mcp.json", "mcp.json"] },
  { kind: "language server", key: "lspServers", defaults: [".lsp.json"] },
  { kind: "app", key: "apps", defaults: [".app.json"] },
  { kind: "monitor", key: "monitors", defaults: ["monitors/monitors.json"] },

  { kind: "agent", key: "agents", defaults: ["agents"], files: /\.md$/i },
  { kind: "command", key: "commands", defaults: ["commands"], files: /\.md$/i },
  { kind: "rule", key: "rules", defaults: ["rules"], files: /\.mdc$/i },
  { kind: "output style", key: "outputStyles", defaults: ["output-styles"], files: /\.md$/i },
  { kind: "program", key: "bin", defaults: ["bin"], files: /(^|\/)[^./][^/]*$/ },
];

interface Declared {
  path: string;
  declarations: Declaration[];
}

/** The JSON files that may list parts of these plugins. */
export function jsonPartsOf(plugins: readonly Declared[]): Set<string> {
  const inJson = PART_FORMATS.filter(({ files }) => !files);
  return new Set(plugins.flatMap((plugin) => inJson.flatMap((format) => pathsOf(plugin, format))));
}

/** The parts of each plugin, in the same order. */
export async function readParts(plugins: readonly Declared[], published: PublishedTree): Promise<PluginPart[][]> {
  const json = new Map((await readJsonFiles(published, jsonPartsOf(plugins))).map((file) => [file.path, file.data]));

  function namedIn(plugin: Declared, format: PartFormat): [name: string, file: string][] {
    const { key, files } = format;
    const withFile = (names: string[], file: string) => names.map((name): [string, string] => [name, file]);
    const inline = plugin.declarations.flatMap(({ data, source }) =>
      withFile(
        listIn(data[key] ?? objectIn(data.experimental)[key]).flatMap((value) => namesIn(value, key)),
        source.path,
      ),
    );
    const inFiles = pathsOf(plugin, format).flatMap((path) => {
      if (!files) return withFile(namesIn(json.get(path), key), path);
      const found = published.filesBelow(path).filter((file) => files.test(file) && !/\/readme\.md$/i.test(file));
      return found.flatMap((file) => withFile([baseName(file).replace(/\.mdc?$/i, "")], file));
    });
    return [...inline, ...inFiles];
  }

  return plugins.map((plugin) =>
    PART_FORMATS.flatMap((format) =>
      [...new Map(namedIn(plugin, format).toReversed())]
        .sort(([a], [b]) => compareText(a, b))
        .map(([name, file]) => ({ kind: format.kind, name: withoutSecrets(name), file })),
    ),
  );
}

function pathsOf({ path, declarations }: Declared, { key, defaults }: PartFormat): string[] {
  return [...defaults.map((name) => joinPath(path, name)), ...declarations.flatMap((each) => pathsAt(each, key))];
}

/** The keys of `{ "mcpServers": { … } }`, with that wrapper or without. An item of a list has a `name` instead. */
function namesIn(value: unknown, key: string): string[] {
  const entries = objectIn(objectIn(value)[key] ?? value);
  const name = textIn(entries.name);
  return name ? [name] : Object.keys(entries).filter((each) => typeof entries[each] === "object");
}
