import type { SkillFile } from "../../schema/manifest.ts";
import { compareText, isText, unixTextOf } from "../base/text.ts";
import type { WithBytes } from "../model/catalog.ts";
import { withoutSecrets } from "../model/secret-patterns.ts";
import { parseDocument } from "../read/frontmatter.ts";
import type { YamlBlock } from "../read/yaml/block.ts";
import { couldBeText } from "./scan/decodings.ts";

/** What a skill can do besides advise. Each list is sorted and has no repeats. */
export interface Capabilities {
  /** Paths of files that can be run. */
  scripts: string[];
  /** Named in its scripts, settings and instructions, other than as links to read. */
  hosts: string[];
  /** What `allowed-tools` lets it use without asking. */
  allowedTools: string[];
  /** Commands that a host runs by itself, each after its event: `PreToolUse: ./check.sh`. */
  hooks: string[];
  /** Paths of files that cannot be reviewed as text. */
  binaries: string[];
}

const SCRIPT_NAME = /\.(sh|bash|zsh|fish|ps1|psm1|bat|cmd|vbs|py|[cm]?[jt]s|rb|pl|php|lua|r|go|swift|applescript)$/i;
/** Their URLs name namespaces and licences, or stand in test prompts. Nothing contacts them. */
const INERT_NAME = /\.(xsd|xml|svg)$|(^|\/)(licen[cs]e|notice|copying|[\w-]*ofl)(\.\w+)?$|^(evals\/)?evals\.json$/i;
const MARKDOWN_NAME = /\.mdx?$/i;
const URL_HOST = /\b(?:https?|wss?|s?ftp|ssh):\/\/(?:[^\s/@"'`]{1,256}@)?([a-z0-9][a-z0-9.-]{0,252})/gi;
const NAMESPACE_HOST = /^(www\.w3\.org|schemas\.[\w.]+|purl\.org|json-schema\.org)$/;
const READING_LINK = /(?<!!)\[[^[\]\n]{0,200}\]\([^()\s]{1,2000}\)/g;
/** Claude Code runs !`command` while it loads the skill. */
const INLINE_COMMAND = /(?<=^|\s)!`([^`\n]{1,500})`/g;

export function capabilitiesOf(skill: { entry: string; files: readonly WithBytes<SkillFile>[] }): Capabilities {
  const texts = skill.files
    .filter((file) => isText(file.bytes) || couldBeText(file))
    .map((file) => ({ ...file, text: unixTextOf(file.bytes) }));
  const { frontmatter, body } = parseDocument(texts.find(({ path }) => path === skill.entry)?.text ?? "");
  const onLoad = Array.from(body.matchAll(INLINE_COMMAND), ([, command]) => `on load: ${command}`);
  return {
    scripts: tidy(texts.filter(isScript).map(({ path }) => path)),
    hosts: tidy(texts.flatMap(hostsIn)),
    allowedTools: tidy(allowedToolsOf(frontmatter)),
    hooks: tidy([...hooksOf(frontmatter), ...onLoad]),
    binaries: tidy(skill.files.filter(({ bytes }) => !isText(bytes)).map(({ path }) => path)),
  };
}

/** Markdown often gets its run bit from a copy across file systems. */
function isScript({ path, text, executable }: SkillFile & { text: string }): boolean {
  return SCRIPT_NAME.test(path) || text.startsWith("#!") || (Boolean(executable) && !MARKDOWN_NAME.test(path));
}

function hostsIn({ path, text }: { path: string; text: string }): string[] {
  if (INERT_NAME.test(path)) return [];
  const acting = MARKDOWN_NAME.test(path) ? text.replace(READING_LINK, "") : text;
  const hosts = Array.from(acting.matchAll(URL_HOST), ([, host = ""]) => host.toLowerCase().replace(/[.-]+$/, ""));
  return hosts.filter((host) => (host.includes(".") || host === "localhost") && !NAMESPACE_HOST.test(host));
}

/** A list, or a string split at spaces and commas outside brackets: `Read, Bash(git add:*)`. */
function allowedToolsOf(frontmatter: YamlBlock | undefined): string[] {
  const written = frontmatter?.listAt(["allowed-tools"]) ?? [frontmatter?.textAt(["allowed-tools"]) ?? ""];
  return written.flatMap((tools) => tools.match(/[^\s,(]+(\([^)]*\)?)?/g) ?? []);
}

function hooksOf(frontmatter: YamlBlock | undefined): string[] {
  const hooks = frontmatter?.data.hooks;
  if (!hooks) return [];
  const events = typeof hooks === "object" && !Array.isArray(hooks) ? Object.entries(hooks) : [["hooks", hooks]];
  return events.flatMap(([event, handlers]) => {
    const actions = actionsIn(handlers);
    return actions.length > 0 ? actions.map((action) => `${event}: ${action}`) : [String(event)];
  });
}

function actionsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => (key === "type" || key === "matcher" ? [] : actionsIn(inner)));
}

function tidy(items: string[]): string[] {
  return [...new Set(items)].map(withoutSecrets).sort(compareText);
}
