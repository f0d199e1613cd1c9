import { lstatSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { formatBytes, limits } from "../../../schema/limits.ts";
import {
  type FollowedCatalog,
  LOCK_VERSION,
  type LockedSkill,
  lockedSkillSchema,
  lockSchema,
} from "../../../schema/lock.ts";
import { isObject } from "../../base/collections.ts";
import { attempt, describeError, UserError } from "../../base/errors.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import { compareText, decodeText, isText, oneLine, positionAt } from "../../base/text.ts";
import { unmergedVersionsOf } from "../../git/index.ts";
import { mergeLocks, sidesOf, type Versions } from "./merge-locks.ts";

export interface Lock {
  skills: Map<string, LockedSkill>;
  /** The members that each pack has offered so far, installed or not. */
  packs: Map<string, string[]>;
  /** Those that were installed whole, by `catalogKey`. */
  catalogs: Map<string, FollowedCatalog>;
  /** Top-level fields that this version does not know. */
  others: Record<string, unknown>;
  newline: "\n" | "\r\n";
  /** The file still has git's conflict markers, and this is the merge of both branches' locks. */
  isMerged?: boolean;
}

const isTextRecord = (value: unknown) => isObject(value) && Object.values(value).every((it) => typeof it === "string");

/** Shared files can run to tens of thousands, and their digests are only ever compared, so their form is not checked. */
export const entrySchema = lockedSkillSchema.extend({
  shared: z.custom<Record<string, string>>(isTextRecord, "expected a digest for each path").optional(),
});
const fileSchema = lockSchema.extend({ skills: z.record(lockSchema.shape.skills.keyType, entrySchema) });

const REPAIR_HINT = "Nothing was changed. Fix the file, or get it back from git.";

const CONFLICT_MARKER = /^(<{7}|={7}|>{7})/m;

const emptyLock = (): Lock => ({ skills: new Map(), packs: new Map(), catalogs: new Map(), others: {}, newline: "\n" });

/** A missing lock is an empty one. One that cannot be understood is an error, so that it is never written over. */
export function readLock(file: string): Lock {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return emptyLock();
  if (!stats.isFile()) throw new UserError(`${file} is a link or a folder.`, "Replace it with the file itself.");
  if (stats.size > limits.fileBytes) {
    throw new UserError(`${file} is past the limit of ${formatBytes(limits.fileBytes)}.`);
  }
  const bytes = readFileSync(file);
  if (lastRead?.bytes.equals(bytes)) return copyOf(lastRead.lock);
  if (!isText(bytes)) throw new UserError(`${file} is not UTF-8 text.`, "Save it as UTF-8.");
  const text = decodeText(bytes);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  if (CONFLICT_MARKER.test(text)) return { ...mergedLock(text, file), newline };
  lastRead = { bytes, lock: { ...parseLock(text, file), newline } };
  return copyOf(lastRead.lock);
}

/** Each step of a command reads the lock again, since another run may have changed it. It seldom has. */
let lastRead: { bytes: Buffer; lock: Lock } | undefined;

/** A skill's entry is replaced and never changed, so copies share it. */
export function copyOf({ skills, ...rest }: Lock): Lock {
  return { ...structuredClone(rest), skills: new Map(skills) };
}

/** Merges git's own copies of the two locks. The text between the markers can mix one skill's lines with another's. */
function mergedLock(text: string, file: string): Lock {
  const parse = (version?: string) => (version === undefined ? emptyLock() : parseLock(version, file));
  const versions = unmergedVersionsOf(file).map((bytes) => bytes && decodeText(bytes));
  if (!versions[1] || !versions[2]) {
    throw new UserError(
      `${file}:${positionAt(text, text.search(CONFLICT_MARKER)).line}: a merge conflict is not resolved, and git has it down as resolved.`,
      "Nothing was changed. During the merge, run git checkout --merge on it and try again. Afterwards, keep one whole entry for each skill.",
    );
  }
  const [base, ours, theirs] = versions.map(parse) as Versions<Lock>;
  function settledByHand(id: string): LockedSkill | undefined {
    const inFile = attempt(() => sidesOf(text).map((side) => parse(side).skills.get(id)));
    const isKept = ({ skills }: Lock) => inFile?.every((entry) => isDeepStrictEqual(entry, skills.get(id)));
    if ([ours, theirs].some(isKept)) return inFile?.[0];
    throw new UserError(
      `${file} has a merge conflict: two branches changed ${id} in different ways.`,
      "Nothing was changed. Keep one branch's whole entry for it, then run skillquay install, which merges the rest.",
    );
  }
  return { ...mergeLocks([base, ours, theirs], settledByHand), isMerged: true };
}

function parseLock(text: string, file: string): Lock {
  const { data, error } = fileSchema.safeParse(parseJson(text, file));
  if (error) throw explain(error.issues[0] as z.core.$ZodIssue, file);
  const { lockVersion: _, skills, packs = {}, catalogs = [], ...others } = data;
  const entries = Object.entries(skills).map(([id, skill]) => [id, normalized(skill)] as const);
  return {
    ...emptyLock(),
    skills: new Map(entries),
    packs: new Map(Object.entries(packs)),
    catalogs: new Map(
      catalogs.map((followed) => normalized(followed)).map((followed) => [catalogKey(followed), followed]),
    ),
    others,
  };
}

/** The same for a followed catalog and for each skill that comes from it. */
export function catalogKey({
  source,
  subfolder,
  scopeSource,
  scopeSubfolder,
}: Omit<FollowedCatalog, "agents">): string {
  return JSON.stringify([source, subfolder, scopeSource, scopeSubfolder]);
}

function parseJson(text: string, file: string): unknown {
  let json: { lockVersion?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const withLine = (_: string, offset: string) => `at line ${positionAt(text, Number(offset)).line}`;
    const problem = describeError(error).replace(/in JSON at position (\d+).*/, withLine);
    throw new UserError(`${file} is not valid JSON: ${oneLine(problem)}.`, REPAIR_HINT);
  }
  if (typeof json?.lockVersion === "number" && json.lockVersion > LOCK_VERSION) {
    throw new UserError(
      `${file} has lockVersion ${json.lockVersion}, which is newer than this Skillquay reads (${LOCK_VERSION}).`,
      "Nothing was changed. Upgrade Skillquay.",
    );
  }
  return json;
}

function explain(issue: z.core.$ZodIssue, file: string): UserError {
  const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
  return new UserError(oneLine(`${file}: ${issue.path.join(".") || "the top level"}: ${message}.`), REPAIR_HINT);
}

/** The same lock always gives the same text, with one value to a line, so that it diffs and merges well. */
export function formatLock({ skills, packs, catalogs, others, newline }: Lock): string {
  const sorted = [...skills].sort(([a], [b]) => compareText(a, b)).map(([id, skill]) => [id, normalized(skill)]);
  const inUse = [...skills.values()].flatMap(({ pack }) => (pack && packs.has(pack) ? pack : []));
  const offered = sortedUnique(inUse).map((name) => [name, sortedUnique(packs.get(name) ?? [])]);
  const followed = sortedUnique([...catalogs.keys()]).map((key) => {
    const { except = [], ...rest } = catalogs.get(key) as FollowedCatalog;
    const left = except.filter((id) => !skills.has(id));
    return { ...normalized(rest), except: left.length > 0 ? sortedUnique(left) : undefined };
  });
  const lock = {
    lockVersion: LOCK_VERSION,
    ...others,
    catalogs: followed.length > 0 ? followed : undefined,
    packs: offered.length > 0 ? Object.fromEntries(offered) : undefined,
    skills: Object.fromEntries(sorted),
  };
  return `${JSON.stringify(lock, null, 2)}\n`.replaceAll("\n", newline);
}

function normalized<Entry extends LockedSkill | FollowedCatalog>(entry: Entry): Entry {
  const inOrder = Object.fromEntries(Object.keys(lockedSkillSchema.shape).map((key) => [key, undefined]));
  const { source, scopeSource, repository, agents, dirs } = entry as LockedSkill;
  return {
    ...inOrder,
    ...entry,
    source: source.startsWith(".") ? withSlashes(source) : withoutCredentials(source),
    scopeSource: scopeSource && withoutCredentials(scopeSource),
    repository: repository && withoutCredentials(repository),
    agents: sortedUnique(agents),
    dirs: dirs?.length ? sortedUnique(dirs.map(withSlashes)) : undefined,
  };
}

const sortedUnique = (texts: string[]) => [...new Set(texts)].sort(compareText);
const withSlashes = (path: string) => path.replaceAll("\\", "/");
