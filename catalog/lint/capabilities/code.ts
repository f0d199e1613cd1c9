import { baseName } from "../../base/paths.ts";
import { TEXT_NAME } from "../scan/decodings.ts";
import { entriesOf, parseJson, textOf, valuesAt } from "./json.ts";
import type { Capability, TextFile } from "./kinds.ts";
import { oncePerContent } from "./per-content.ts";

// Languages are too many to list, so a text file is code unless its name says that it is prose or data.
const DATA_NAME =
  /\.(mdx?|mdc|markdown|txt|text|rst|adoc|org|tex|sty|bst|bib|json[c5l]?|ndjson|ya?ml|toml|ini|cfg|conf|properties|lock|sum|mod|[ct]sv|xml|xsd|svg|html?|s?css|less|dot|mmd|puml|pdf|rtf|log|diff|patch|map|cff|example|sample|pem)$/i;
const DATA_FILE =
  /^(licen[cs]e|notice|copying|readme|authors|changelog|codeowners|version)\b[\w-]*$|^\.(\w*ignore|git\w+|editorconfig|keep|nojekyll|nvmrc|[\w-]+-version)$/i;
/** Data by their extension, but what they hold is commands. */
const BUILD_FILE =
  /(^|\/)((docker-)?compose[\w.-]*|taskfile|action|\.pre-commit-config|\.github\/workflows\/[^/]+)\.ya?ml$|(^|\/)(cmakelists\.txt|pyproject\.toml|tox\.ini|\.?mise\.toml)$/i;
export const MARKDOWN_NAME = /\.mdx?$/i;
const RUN_BY_INTERPRETER =
  /(?<![\w.-])(?:(?:ba|z|da)?sh|source|python[\d.]*|node|deno run|bun|tsx|ruby|perl|php|pwsh|Rscript|uv run|(?:make|awk) -f)(?: +-[\w-]+){0,3} +(?:< *)?["']?([^\s"'`;|&)]{1,200})/g;
/** In prose, "source notes.md" and "node list.json" are more often words than commands. */
const CODE_IN_MARKDOWN = /```.*?```|`[^`\n]+`/gs;

/** The files that hold code: by their name, their first line, their run bit, or a command that runs them. */
export function scriptsAmong(files: readonly TextFile[], commands: readonly string[]): TextFile[] {
  // Most skills are one file, which can name only itself.
  const namers = files.length > 1 ? files : files.filter(({ path, text }) => text.includes(baseName(path)));
  const inFiles = namers.flatMap((file) => (MARKDOWN_NAME.test(file.path) ? runByMarkdown(file) : runByText(file)));
  const names = new Set([...commands.flatMap(namesRunBy), ...inFiles]);
  return files.filter((file) => isCode(file) || names.has(baseName(file.path)));
}

function namesRunBy(code: string): string[] {
  return Array.from(code.matchAll(RUN_BY_INTERPRETER), ([, path = ""]) => baseName(path));
}

const runByText = oncePerContent(({ text }: TextFile) => namesRunBy(text));
const runByMarkdown = oncePerContent(({ text }: TextFile) =>
  namesRunBy((text.match(CODE_IN_MARKDOWN) ?? []).join("\n")),
);

export function isCode({ path, text, executable }: TextFile): boolean {
  if (text.startsWith("#!") || BUILD_FILE.test(path)) return true;
  // Markdown often gets its run bit from a copy across file systems.
  if (MARKDOWN_NAME.test(path)) return false;
  if (executable || (/\.(html?|svg)$/i.test(path) && /<script\b/i.test(text))) return true;
  return (TEXT_NAME.test(path) || !text.includes("\0")) && !DATA_NAME.test(path) && !DATA_FILE.test(baseName(path));
}

/** Make targets, `package.json` scripts, and the dependencies that a file declares. */
export function* tasksIn({ path, text }: TextFile): Generator<Capability> {
  const name = baseName(path).toLowerCase();
  // npm has already installed what is in node_modules.
  if (name === "package.json" && !path.includes("node_modules/")) yield* packageTasks(path, text);
  if (/^(gnu)?makefile$|\.mk$/.test(name)) {
    for (const [, target, recipe = ""] of text.matchAll(/^(\w[\w./%-]*) *:(?!=).*\n((?:\t.*\n?)+)/gm)) {
      const command = recipe
        .trim()
        .replace(/\\\n\s*/g, "")
        .replaceAll("\n\t", "; ");
      yield { kind: "tasks", text: `make ${target}: ${command} (in ${path})`, command };
    }
  }
  if (/^requirements[\w.-]*\.txt$/.test(name)) {
    const lines = text.split("\n").map((line) => line.replace(/(^|\s)#.*|\\$/, "").trim());
    for (const line of lines.filter(Boolean)) yield { kind: "packages", text: `PyPI: ${line}` };
  }
}

/** npm runs these without being asked to. */
const INSTALL_SCRIPT = /^((pre|post)?install|(pre|post)?prepare|prepublish)$/;

function* packageTasks(path: string, text: string): Generator<Capability> {
  const { root } = parseJson(text);
  for (const [name, script] of valuesAt(root, "scripts").flatMap(entriesOf)) {
    const command = textOf(script);
    yield INSTALL_SCRIPT.test(name)
      ? { kind: "hooks", text: `npm install (${name}): ${command} (in ${path})`, command }
      : { kind: "tasks", text: `npm run ${name}: ${command} (in ${path})`, command };
  }
  const dependencies = valuesAt(root, "dependencies", "devDependencies", "optionalDependencies", "peerDependencies");
  for (const [name, range] of dependencies.flatMap(entriesOf))
    yield { kind: "packages", text: `npm: ${name}@${textOf(range)}` };
}
