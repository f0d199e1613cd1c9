import { posix } from "node:path";
import { limits } from "../../../schema/limits.ts";
import { isMarkdown } from "../../../schema/names.ts";
import { parentOf } from "../../base/paths.ts";
import type { TextLocation } from "../../model/finding.ts";
import type { OpenFile } from "../../read/open-file.ts";
import type { OpenSkill } from "../../read/open-skill.ts";
import { MAX_HITS } from "../../read/run-rules.ts";
import { viewOf } from "../scan/decodings.ts";
import { proseMatches } from "./prose.ts";

export interface LocalLink {
  /** As written. */
  target: string;
  /** Relative to the skill. It starts with `..` when the link leaves the skill's folder. */
  path: string;
  /** The same, had the author counted from the skill's folder, as agents often do. */
  pathFromRoot: string;
  position: TextLocation;
}

const NOT_LOCAL = String.raw`(?![a-zA-Z][\w+.-]{1,20}:|[#/~])`;
const TARGET = String.raw`(?:<${NOT_LOCAL}([^<>\n]{1,500})>|${NOT_LOCAL}((?:[^\s()<>]|\([^\s()]{0,50}\)){1,500}))`;
const TITLE = String.raw`(?: +["'][^\n]{0,200}?["'])? {0,4}`;
const INLINE_LINK = new RegExp(String.raw`\]\( {0,4}${TARGET}${TITLE}\)`, "g");
const LINK_DEFINITION = new RegExp(String.raw`\]:(?<=^ {0,3}\[[^\]\n^]{1,200}\]:) {1,4}${TARGET}${TITLE}$`, "gm");
const PLACEHOLDER = /[{}$*…|[\]]|\.{3}|^(path\/to|your[-_])/i;
/** `[text](url)` and `list[0](x)` name no file. */
const FILE_LIKE = /\/|\.[a-z]\w{0,9}$/i;

const linksBySkill = new WeakMap<OpenSkill, LocalLink[]>();

/** The links to files in a skill's Markdown. */
export function localLinksOf(skill: OpenSkill): LocalLink[] {
  const links =
    linksBySkill.get(skill) ??
    skill.files.filter((file) => file === skill.entry || isReference(file)).flatMap((file) => [...linksIn(file)]);
  linksBySkill.set(skill, links);
  return links;
}

export const leavesFolder = (path: string) => path === ".." || path.startsWith("../");

/** Links in templates and samples are meant for where they will be copied to, and a README's are for people. */
function isReference({ path, bytes }: OpenFile): boolean {
  if (bytes.length > limits.instructionsBytes) return false;
  return isMarkdown(path) && !/(^|\/)(assets|readme|changelog|contributing)\b|template|example|sample/i.test(path);
}

function* linksIn(file: OpenFile): Generator<LocalLink> {
  const { positionOf } = viewOf(file.text);
  let count = 0;
  for (const pattern of [INLINE_LINK, LINK_DEFINITION]) {
    for (const match of proseMatches(file, pattern)) {
      if (++count > MAX_HITS) return;
      const target = match[1] ?? match[2] ?? "";
      const written = decoded(target.replace(/[#?].*/, ""));
      if (PLACEHOLDER.test(written) || !FILE_LIKE.test(written)) continue;
      yield {
        target,
        path: posix.join(parentOf(file.path), written).replace(/\/$/, ""),
        pathFromRoot: posix.normalize(written).replace(/\/$/, ""),
        position: { file: file.sourcePath, ...positionOf(match.index + match[0].indexOf(target, 2)) },
      };
    }
  }
}

function decoded(target: string): string {
  const unescaped = target.replace(/\\([_()])/g, "$1");
  try {
    return decodeURIComponent(unescaped);
  } catch {
    return unescaped;
  }
}
