import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { groupBy } from "../../catalog/base/collections.ts";
import { nearest } from "../../catalog/base/did-you-mean.ts";
import { UserError } from "../../catalog/base/errors.ts";
import { ancestorsOf, baseName, cleanPath, isWithin, joinPath } from "../../catalog/base/paths.ts";
import { shortenForMessage, someOf } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { layoutOf } from "../../catalog/model/disk-layout.ts";
import { omissionsOfSkill } from "../../catalog/model/omissions.ts";
import { pathFromSkill } from "../../catalog/model/shared-files.ts";
import { climbs, LEADING_VARIABLE, pathsMeantIn, variableIn } from "../../catalog/model/written-paths.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";
import { formatCall, referenceTo } from "./calls.ts";
import { showPath } from "./folder.ts";

const MAX_PATH = 4096;
const MAX_SPELLINGS = 5;

/**
 * The file or folder that a typed path means, from the skill's folder, and the files at or below it. "" is its root.
 * Only the lists of the skill and of what it needs are consulted, never the disk, so no path can lead anywhere else.
 */
export function findFiles(catalog: Catalog, skill: Skill, typed: string): { path: string; files: SkillFile[] } {
  if (typed.length > MAX_PATH) throw new UserError(`The path is over the limit of ${MAX_PATH} characters.`);
  const layout = layoutOf(catalog, skill);
  const files = layout.files.map((file) => ({ ...file, path: pathFromSkill({ path: layout.folder }, file.path) }));
  const paths = new Set(files.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  const asLink = decodePercents(typed.trim().replace(/#.*/s, ""));
  const copied = layout.files.findIndex(({ path }) => typed.startsWith("/") && typed.endsWith(`/${path}`));
  const path = paths.has(typed) ? typed : (findPath(skill, [typed, asLink], paths) ?? files[copied]?.path);
  if (path === undefined) throw notFound(catalog, skill, asLink, paths);
  return { path, files: files.filter((file) => isWithin(file.path, path) && climbs(file.path) === climbs(path)) };
}

/** An agent does not say which file it copied a path from, so the instructions are tried first, and then the others. */
function findPath(skill: Skill, typed: string[], known: Set<string>): string | undefined {
  const inSource = (path: string) => cleanPath(posix.join(skill.path, path));
  const exact = new Map([...known].map((path) => [inSource(path), path]));
  const alike = groupBy(known, (path) => fold(inSource(path)));
  const lookUp = (path: string) => {
    const [only, another] = alike.get(fold(path)) ?? [];
    return exact.get(path) ?? (another === undefined ? only : undefined) ?? [];
  };
  const spellings = [...new Set(typed.flatMap((each) => spellingsOf(each, skill)))];
  const namers = [...new Set(skill.shared?.map(({ namedBy }) => namedBy))];
  const others = [...known].filter((path) => climbs(path) || spellings.some(climbs)).map(inSource);
  for (const files of [[inSource(skill.entry)], namers, others]) {
    for (const written of spellings) {
      const found = [
        ...new Set(files.flatMap((file) => pathsMeantIn(skill, file, written).flatMap(lookUp).slice(0, 1))),
      ];
      if (found.length > 1) {
        throw new UserError(`"${shortenForMessage(written)}" could mean ${someOf(found)}.`, "Name one of them.");
      }
      if (found.length === 1) return found[0];
    }
  }
  return undefined;
}

/** The path as it stands, then what follows each mention of the skill's own folder or of a variable that may be it. */
function spellingsOf(typed: string, skill: Skill): string[] {
  const parts = cleanPath(typed).split("/");
  const isOwnFolder = (part: string) =>
    part === nameOf(skill.id) ||
    part === baseName(skill.path) ||
    (LEADING_VARIABLE.test(part) && !(skill.plugin && variableIn(part) === "plugin"));
  const starts = [0, ...parts.flatMap((part, index) => (isOwnFolder(part) ? index + 1 : []))];
  return starts.slice(0, MAX_SPELLINGS).map((start) => parts.slice(start).join("/"));
}

const fold = (path: string) => path.normalize().toLowerCase();

function notFound(catalog: Catalog, skill: Skill, typed: string, paths: Set<string>): UserError {
  const [meant = typed] = pathsMeantIn(skill, joinPath(skill.path, skill.entry), cleanPath(typed));
  const path = climbs(meant) ? typed : pathFromSkill(skill, meant);
  const shown = shortenForMessage(path);
  const omission =
    baseName(path).includes(".") && omissionsOfSkill(skill).find((line) => line.includes(baseName(path)));
  if (omission) return new UserError(`${skill.id} has no file "${shown}".`, omission);
  const listing = `List its files with ${formatCall("read_skill_file", { id: referenceTo(catalog, skill), path: "." })}.`;
  const namesakes = [...paths].filter((known) => fold(baseName(known)) === fold(baseName(path)));
  if (climbs(path)) {
    const shared = namesakes.find(climbs);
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
