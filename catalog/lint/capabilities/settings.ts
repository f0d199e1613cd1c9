// Finds the JSON files that declare hooks and servers: in the usual places, and wherever a plugin manifest points.
import { posix } from "node:path";
import type { Node } from "jsonc-parser";
import { formatBytes, limits } from "../../../schema/limits.ts";
import { cleanPath, isWithin, pathBelow } from "../../base/paths.ts";
import { appsIn, type Declaration, hooksIn, monitorsIn, serversIn, settingsIn } from "./declarations.ts";
import { entriesOf, itemsOf, type JsonProblem, parseJson, textOf, valuesAt, wordsAt } from "./json.ts";
import type { Capability, Subject, TextFile } from "./kinds.ts";

type Reader = (node: Node) => Iterable<Declaration>;

export interface Settings {
  capabilities: Capability[];
  problems: (JsonProblem & { path: string })[];
  /** The folders that an agent would load as plugins. The top one always is: any skill can be installed as one. */
  roots: string[];
  /** The files and folders that manifests name as agents and commands. */
  named: { kind: "agents" | "commands"; path: string }[];
}

const MANIFEST = /(?:^|\/)(?:(?:\.[\w-]*plugin|\.github\/plugin)\/plugin|plugin|gemini-extension)\.json$/i;
/** Such as `.cursor/`, or `com.example.agent/` in an Agent Plugin. */
export const HOST_FOLDER = /^(?:\.[\w-]+|[a-z]+(?:\.[\w-]+)+)\//i;

const USUAL_PLACES: [RegExp, Reader][] = [
  [/^(hooks\/)?([\w.-]*[._-])?hooks([._-][\w.-]*)?\.json$/i, hooksIn],
  [/^\.?(mcp|lsp)\.json$|^lsp-config\/servers\.json$/i, serversIn],
  [/^(monitors\/)?monitors\.json$/i, monitorsIn],
  [/^\.app\.json$/i, appsIn],
  [/^settings(\.local)?\.json$/i, settingsIn],
];

const MANIFEST_KEYS = new Map<string, Reader>([
  ["hooks", hooksIn],
  ["mcpServers", serversIn],
  ["lspServers", serversIn],
  ["monitors", monitorsIn],
  ["apps", appsIn],
  ["settings", settingsIn],
]);

interface Readable extends Pick<Subject, "marketplaceEntries" | "skips"> {
  files: readonly TextFile[];
}

export function readSettings({ files, marketplaceEntries = [], skips }: Readable): Settings {
  const own = files.filter(({ path }) => /\.json$/i.test(path) && !skips?.(path));
  const manifests = own.filter(({ path }) => MANIFEST.test(path));
  const reader = new SettingsReader(files, [...new Set(["", ...manifests.map(({ path }) => rootOf(path))])]);
  for (const { path, text } of manifests) reader.readManifest(parseJson(text).root, rootOf(path), path);
  for (const entry of marketplaceEntries) reader.readEntry(parseJson(entry).root);
  for (const file of own) reader.readIfInUsualPlace(file);
  return reader.settings;
}

const rootOf = (manifest: string) => manifest.replace(MANIFEST, "");

class SettingsReader {
  readonly settings: Settings;
  readonly #files: readonly TextFile[];

  constructor(files: readonly TextFile[], roots: string[]) {
    this.#files = files;
    this.settings = { capabilities: [], problems: [], roots, named: [] };
  }

  readIfInUsualPlace(file: TextFile): void {
    for (const root of this.settings.roots.filter((folder) => isWithin(file.path, folder))) {
      const path = pathBelow(file.path, root);
      const read = /^\.github\/hooks\/[^/]+$/i.test(path)
        ? hooksIn
        : USUAL_PLACES.find(([place]) => place.test(path.replace(HOST_FOLDER, "")))?.[1];
      if (read) this.#readFile(file, read);
    }
  }

  /** A marketplace's entry can declare all that a manifest can. */
  readEntry(entry: Node | undefined): void {
    const name = wordsAt(entry, "name").join(" ");
    this.#keep(wordsAt(entry, "source").map((source) => ({ kind: "packages", text: `plugin ${name}: ${source}` })));
    this.#keep(
      wordsAt(entry, "headersHelper").map((command) => ({ kind: "hooks", text: `on install: ${command}`, command })),
    );
    this.readManifest(entry, "");
  }

  readManifest(manifest: Node | undefined, root: string, path?: string): void {
    const pathOf = (written: string) => cleanPath(posix.join(root, cleanPath(written.replace(/^\$\{\w+\}/, ""))));
    for (const [key, value] of entriesOf(manifest)) {
      const read = MANIFEST_KEYS.get(key);
      if (key === "experimental") this.readManifest(value, root, path);
      if (key === "extensions") for (const [, own] of entriesOf(value)) this.readManifest(own, root, path);
      if (key === "agents" || key === "commands" || key === "workflows") this.#readNamed(key, value, pathOf);
      if (key === "dependencies")
        this.#keep(itemsOf(value).map((it) => ({ kind: "packages", text: `plugin: ${textOf(it)}` })));
      if (!read) continue;
      for (const item of itemsOf(value)) {
        if (item.type === "string") this.#readReference(key, item.value, pathOf(item.value), read);
        else this.#keep(read(item), path);
      }
    }
  }

  #readNamed(key: string, value: Node, pathOf: (written: string) => string): void {
    const kind = key === "agents" ? key : "commands";
    const inline = entriesOf(value);
    const paths = inline.length > 0 ? inline.flatMap(([, it]) => wordsAt(it, "source")) : itemsOf(value).map(textOf);
    // A pattern stands for the folder that it starts in.
    for (const path of paths) this.settings.named.push({ kind, path: pathOf(path.replace(/[^/]*\*.*/, "")) });
    for (const [name, command] of inline) {
      const tools = wordsAt(command, "allowedTools").map((tool) => `${tool} (in /${name})`);
      this.#keep(tools.map((text) => ({ kind: "allowedTools", text })));
      this.#keep(valuesAt(command, "content").map((content) => ({ kind, text: `/${name}: ${textOf(content)}` })));
    }
  }

  #readReference(key: string, written: string, path: string, read: Reader): void {
    const file = this.#files.find((candidate) => candidate.path.toLowerCase() === path.toLowerCase());
    if (file) this.#readFile(file, read);
    // A bundle, a URL or a hidden file: an agent may still load it.
    else this.#keep([{ kind: kindOf(read), text: `${key} from ${written}` }]);
  }

  #readFile({ path, text }: TextFile, read: Reader): void {
    const tooLarge = { offset: 0, reason: `it is past the limit of ${formatBytes(limits.configBytes)}` };
    const { root, problem } =
      text.length > limits.configBytes ? { root: undefined, problem: tooLarge } : parseJson(text);
    const declarations = root ? [...read(root)] : [];
    // After a syntax error, other problems may only be its echoes.
    this.#keep(declarations, problem ? undefined : path);
    // Any other program may have a settings.json.
    if (!problem || (read === settingsIn && declarations.length === 0)) return;
    this.#keep([problem, { kind: kindOf(read), text: `${path} cannot be read in full` }], path);
  }

  /** Without a path, problems are dropped. */
  #keep(declarations: Iterable<Declaration>, path?: string): void {
    for (const found of declarations) {
      if ("kind" in found) this.settings.capabilities.push(found);
      else if (path !== undefined) this.settings.problems.push({ ...found, path });
    }
  }
}

const kindOf = (read: Reader) => (read === serversIn || read === appsIn ? "servers" : "hooks");
