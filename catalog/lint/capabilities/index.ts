// The one list of what a skill or a plugin can do. The gate, the score, the site, install and update all show it.
import { groupBy } from "../../base/collections.ts";
import { isWithin, pathBelow } from "../../base/paths.ts";
import { compareText, isText, unixTextOf } from "../../base/text.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import type { LazySkill } from "../../read/read-records.ts";
import { couldBeText } from "../scan/decodings.ts";
import { MARKDOWN_NAME, scriptsAmong, tasksIn } from "./code.ts";
import {
  CAPABILITY_KINDS,
  type Capabilities,
  type Capability,
  type Subject,
  type TextFile,
  whenItRuns,
} from "./kinds.ts";
import { packagesIn, packagesInScript } from "./packages.ts";
import { oncePerContent } from "./per-content.ts";
import { promptCapabilities } from "./prompts.ts";
import { readSettings } from "./settings.ts";

/** Their URLs name namespaces and licences, or stand in test prompts. Nothing contacts them. */
const INERT_NAME = /\.(xsd|xml|svg)$|(^|\/)(licen[cs]e|notice|copying|[\w-]*ofl)(\.\w+)?$|^(evals\/)?evals\.json$/i;
const URL_HOST = /\b(?:https?|wss?|s?ftp|ssh):\/\/(?:[^\s/@"'`]{1,256}@)?([a-z0-9][a-z0-9.-]{0,252})/gi;
const NAMESPACE_HOST = /^(www\.w3\.org|schemas\.[\w.]+|purl\.org|json-schema\.org)$/;
const READING_LINK = /(?<!!)\[[^[\]\n]{0,200}\]\([^()\s]{1,2000}\)/g;

const hasText = oncePerContent(({ bytes }: { bytes: Uint8Array }) => isText(bytes));
const textOf = oncePerContent(({ bytes }: { bytes: Uint8Array }) => unixTextOf(bytes));
const hostsInText = oncePerContent(({ text }: TextFile) => hostsNamedBy(text));
const hostsInMarkdown = oncePerContent(({ text }: TextFile) => hostsNamedBy(text.replace(READING_LINK, "")));

/** `onlyWhatRuns` may leave out all that `whenItRuns` does not need, which saves most of the work. */
export function capabilitiesOf(subject: Subject, { onlyWhatRuns = false, isPublic = false } = {}): Capabilities {
  const { files, entry, marketplaceEntries, skips } = subject;
  const all = files
    .filter((file) => hasText(file) || couldBeText(file))
    .map(({ path, executable, bytes, text = textOf({ bytes }) }) => ({ path, executable, bytes, text }));
  const isOwn = ({ path }: { path: string }) => !skips?.(path);
  const texts = all.filter(isOwn);
  const settings = readSettings({ files: all, marketplaceEntries, skips });
  const declared = [
    ...settings.capabilities,
    ...texts.flatMap((file) => [...promptCapabilities(file, settings, { entry, onlyWhatRuns }), ...tasksIn(file)]),
  ];
  const commands = declared.flatMap(({ command }) => command ?? []);
  // What a marketplace declares is in none of the files.
  const started = declared.flatMap(({ kind, text }) =>
    kind === "hooks" || kind === "servers" ? { path: "", text } : [],
  );
  const scripts = scriptsAmong(texts, commands);
  const isOnPath = (path: string) =>
    settings.roots.some((root) => isWithin(path, root) && /^bin\/[^/]+$/.test(pathBelow(path, root)));
  const paths = files.filter(isOwn).map(({ path }) => path);
  const binaries = files.filter((file) => isOwn(file) && !hasText(file));
  const worded = isPublic ? declared.map((each) => ({ ...each, text: each.publicText ?? each.text })) : declared;
  return collect(worded, {
    packages: [
      ...commands.flatMap(packagesIn),
      ...(onlyWhatRuns ? [] : scripts.flatMap(({ text }) => packagesInScript(text))),
    ],
    scripts: scripts.map(({ path }) => path),
    commands: paths.filter(isOnPath).map((path) => `${path} (on the PATH)`),
    hosts: onlyWhatRuns ? [] : [...texts, ...started].flatMap(hostsIn),
    binaries: binaries.map(({ path }) => path),
  });
}

/** When a skill's own files run something. The reader asks while it has their text. */
export async function runsOf(lazy: LazySkill) {
  const { skill } = await lazy.open();
  return skill && whenItRuns(capabilitiesOf({ entry: skill.entry.path, files: skill.files }, { onlyWhatRuns: true }));
}

function hostsIn(file: TextFile): string[] {
  if (INERT_NAME.test(file.path)) return [];
  return MARKDOWN_NAME.test(file.path) ? hostsInMarkdown(file) : hostsInText(file);
}

function hostsNamedBy(text: string): string[] {
  const hosts = Array.from(text.matchAll(URL_HOST), ([, host = ""]) => host.toLowerCase().replace(/[.-]+$/, ""));
  return [...new Set(hosts)].filter(
    (host) => (host.includes(".") || host === "localhost") && !NAMESPACE_HOST.test(host),
  );
}

/** A line end is marked, since it ends a comment and starts another command. */
function shown(text: string): string {
  return withoutSecrets(text).replaceAll("\n", " ⏎ ");
}

function collect(declared: Capability[], found: Partial<Capabilities>): Capabilities {
  const byKind = groupBy(declared, ({ kind }) => kind);
  const textsOf = (kind: Capability["kind"]) =>
    new Set([...(byKind.get(kind) ?? []).map(({ text }) => text), ...(found[kind] ?? [])].map(shown));
  const kinds = [...CAPABILITY_KINDS.map(({ key }) => key), "manualOnly"] as const;
  const lists = kinds.map((kind) => [kind, [...textsOf(kind)].sort(compareText)]);
  return Object.fromEntries(lists);
}
