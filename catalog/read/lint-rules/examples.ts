import { hash } from "node:crypto";
import type { RuleInfo } from "../../model/finding.ts";

// What rules build their examples from.

type ExampleFile = string | Uint8Array | { symlink: string } | { submodule: true };

/** The files of a source, or text to end the SKILL.md of a sound skill. */
export type Example = string | Partial<Record<string, ExampleFile>>;

export interface DocumentedRule extends RuleInfo {
  /** Run by the tests: each of `fires` gets a finding, and none of the look-alikes in `passes` does. */
  examples?(): { fires: Example[]; passes: Example[] };
}

type Files = Exclude<Example, string>;

export const NAME_LINE = "name: tides";
export const DESCRIPTION_LINE = "description: Reads tide tables. Use when planning a sail.";

export function skillText(frontmatter = `${NAME_LINE}\n${DESCRIPTION_LINE}`, body = "Find the port."): string {
  return `---\n${frontmatter}\n---\n\n${body}\n`;
}

/** A skill with exactly this frontmatter. */
export const withFrontmatter = (...lines: string[]): Files => ({ "tides/SKILL.md": skillText(lines.join("\n")) });

/** A sound skill with more lines of frontmatter. */
export const withKeys = (...lines: string[]): Files => withFrontmatter(NAME_LINE, DESCRIPTION_LINE, ...lines);

/** A sound skill with more files. */
export function withFiles(files: Files, body?: string): Files {
  const all = Object.entries({ "SKILL.md": skillText(undefined, body), ...files });
  return Object.fromEntries(all.map(([path, content]) => [`tides/${path}`, content]));
}

export const withConfig = (config: string): Files => ({ ...withFiles({}), "skillquay.yaml": config });

/** A sound skill with this body, in a plugin that has these files too. */
export function inPlugin(body: string, files: Files = {}): Files {
  const all = {
    ".claude-plugin/plugin.json": '{ "name": "sea" }',
    "skills/tides/SKILL.md": skillText(undefined, body),
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([path, content]) => [`sea/${path}`, content]));
}

const LETTERS_AND_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** Random-looking characters, so that no credential is ever written out in this repository. */
export function noise(length: number, alphabet = LETTERS_AND_DIGITS): string {
  const pick = (index: number) => hash("sha256", `${length} ${index}`, "buffer").readUInt16BE() % alphabet.length;
  return Array.from({ length }, (_, index) => alphabet[pick(index)]).join("");
}

export const withEmptyFiles = (count: number): Files =>
  withFiles(Object.fromEntries(Array.from({ length: count }, (_, index) => [`data/${index}.txt`, ""])));
