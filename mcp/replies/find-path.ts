import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { groupBy } from "../../catalog/base/collections.ts";
import { nearest } from "../../catalog/base/did-you-mean.ts";
import { UserError } from "../../catalog/base/errors.ts";
import { ancestorsOf, baseName, cleanPath, isWithin } from "../../catalog/base/paths.ts";
import { shortenForMessage } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { type Layout, layoutOf } from "../../catalog/model/disk-layout.ts";
import { omissionsOfSkill } from "../../catalog/model/omissions.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";
import { formatCall, referenceTo } from "./calls.ts";
import { showPath } from "./folder.ts";
import { findOutsidePath, fromPluginRoot, outsideFilesOf } from "./outside-path.ts";

const MAX_PATH = 4096;

/** `{baseDir}`, `${CLAUDE_SKILL_DIR}`, `$SKILL_ROOT`, `<skill-dir>`: how instructions write their own folder. */
const FOLDER_VARIABLE = /^[${<]+\w*-?(dir|root|path)\w*[}>]*$/i;

/**
 * The file or folder that a typed path means, from the skill's folder, and the files at or below it. "" is its root.
 * Only the lists of the skill and of what it needs are consulted, never the disk, so no path can lead anywhere else.
 */
export function findFiles(catalog: Catalog, skill: Skill, typed: string): { path: string; files: SkillFile[] } {
  const layout = layoutOf(catalog, skill);
  const outside = outsideFilesOf(layout);
  const path = findPath(catalog, skill, typed, layout, outside);
  return { path, files: (isWithin(path, "..") ? outside : skill.files).filter((file) => isWithin(file.path, path)) };
}

function findPath(catalog: Catalog, skill: Skill, typed: string, layout: Layout, outside: SkillFile[]): string {
  if (typed.length > MAX_PATH) throw new UserError(`The path is over the limit of ${MAX_PATH} characters.`);
  const paths = new Set([...skill.files, ...outside].flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  if (paths.has(typed)) return typed;

  const spellings = groupBy(paths, fold);
  const asLink = decodePercents(typed.trim().replace(/#.*/s, ""));
  const inPlugin = fromPluginRoot(layout, asLink);
  const readings = inPlugin === undefined ? [typed, asLink].flatMap((each) => candidatePaths(each, skill)) : [inPlugin];
  for (const reading of readings) {
    if (paths.has(reading)) return reading;
    const [alike, another] = spellings.get(fold(reading)) ?? [];
    if (alike !== undefined && another === undefined) return alike;
  }
  const found =
    inPlugin === undefined && outside.length > 0 ? findOutsidePath(skill, layout, asLink, paths) : undefined;
  if (found === undefined) throw notFound(catalog, skill, inPlugin ?? tidy(asLink), paths);
  return found;
}

/** The path as it stands, then what follows each mention of the skill's own folder. */
function candidatePaths(typed: string, skill: Skill): string[] {
  const path = tidy(typed);
  const parts = path.split("/");
  const isOwnFolder = (part: string) =>
    part === nameOf(skill.id) || part === baseName(skill.path) || FOLDER_VARIABLE.test(part);
  return [path, ...parts.flatMap((part, index) => (isOwnFolder(part) ? parts.slice(index + 1).join("/") : []))];
}

const tidy = (typed: string) => cleanPath(posix.normalize(cleanPath(typed)));
const fold = (path: string) => path.normalize().toLowerCase();

function notFound(catalog: Catalog, skill: Skill, path: string, paths: Set<string>): UserError {
  const shown = shortenForMessage(path);
  const omission =
    baseName(path).includes(".") && omissionsOfSkill(skill).find((line) => line.includes(baseName(path)));
  if (omission) return new UserError(`${skill.id} has no file "${shown}".`, omission);
  const listing = `List its files with ${formatCall("read_skill_file", { id: referenceTo(catalog, skill), path: "." })}.`;
  const namesakes = [...paths].filter((known) => fold(baseName(known)) === fold(baseName(path)));
  if (isWithin(path, "..")) {
    const shared = namesakes.find((known) => isWithin(known, ".."));
    const hint = inOtherSkill(catalog, skill, path) ?? (shared ? `Did you mean ${showPath(shared)}?` : listing);
    return new UserError(`"${shown}" is outside ${skill.id}.`, hint);
  }
  const near = [...new Set([...namesakes, ...nearest(path, paths)])].filter(Boolean).slice(0, 3);
  const hint = near.length > 0 ? `Did you mean ${near.map(showPath).join(" or ")}?` : listing;
  return new UserError(`${skill.id} has no file "${shown}".`, hint);
}

/** Skills link to their neighbours, as `../other/SKILL.md`. */
function inOtherSkill(catalog: Catalog, from: Skill, path: string): string | undefined {
  const target = posix.join(from.path, path);
  for (const other of catalog.skills.filter(({ scope }) => scope === from.scope)) {
    const file = other.files.find((candidate) => posix.join(other.path, candidate.path) === target);
    if (!file) continue;
    const { id, entry } = other;
    const call =
      file.path === entry ? formatCall("load_skill", { id }) : formatCall("read_skill_file", { id, path: file.path });
    return `It belongs to another skill: call ${call}.`;
  }
  return undefined;
}
