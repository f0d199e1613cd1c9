import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  type Resource,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import { DIRECTORY_MIME_TYPE, type Skill as Entry } from "@modelcontextprotocol/server/ext/skills";
import { ContentError, describeError } from "../../catalog/base/errors.ts";
import { baseName } from "../../catalog/base/paths.ts";
import { compareText, exactText, shortenForMessage } from "../../catalog/base/text.ts";
import type { LiveView } from "../../catalog/live/index.ts";
import { type Catalog, entryOf } from "../../catalog/model/catalog.ts";
import { formatBytes } from "../../schema/limits.ts";
import type { Skill } from "../../schema/manifest.ts";
import { SKILL_FILE } from "../../schema/names.ts";
import { prominentSkills } from "../list/order.ts";
import { loadEvent } from "../load-event.ts";
import { childrenOf } from "../replies/folder.ts";
import { BINARY_TYPE, mediaTypeOf } from "../replies/media-type.ts";
import { refusalAmong } from "../replies/restricted.ts";
import type { Service } from "../tool.ts";
import { pageAfter } from "./cursors.ts";
import { entriesOf, intactEntriesOf } from "./entries.ts";
import { resourcesOf } from "./files.ts";
import { parseUri, uriOf } from "./uris.ts";

/** The SDK's stdio clients hang up on a message of 10 MiB. */
const MESSAGE_BYTES = 9 * 1024 * 1024;
/** Claude Code is said to show its model this many of a server's skills. */
const SHOWN_BY_HOSTS = 100;

/** `skills/list`. Only this page's SKILL.md files are read. */
export async function listSkills(live: LiveView, cursor: string | undefined, { options }: Service) {
  try {
    return await live.use((catalog) => listPage(catalog, cursor, entriesOf));
  } catch (error) {
    if (!(error instanceof ContentError)) throw error;
    return listPage(live.current, cursor, (catalog, skills) => intactEntriesOf(catalog, skills, options.onWarning));
  }
}

async function listPage(
  catalog: Catalog,
  cursor: string | undefined,
  read: typeof entriesOf,
  length?: number,
): Promise<{ skills: Entry[]; nextCursor?: string }> {
  const { items, nextCursor } = pageAfter(inListOrder(catalog), ({ key }) => key, cursor, length);
  const skills = await read(
    catalog,
    items.map(({ skill }) => skill),
  );
  if (items.length <= 1 || fitsMessage(skills)) return { skills, nextCursor };
  return listPage(catalog, cursor, read, Math.ceil(items.length / 2));
}

/** Prominent skills first, since a host may show only the first. No id starts with "!", which sorts before them all. */
function inListOrder(catalog: Catalog): { key: string; skill: Skill }[] {
  const first = new Set(prominentSkills(catalog).slice(0, SHOWN_BY_HOSTS));
  return [
    ...[...first].map((skill, rank) => ({ key: `!${String(rank).padStart(3, "0")}`, skill })),
    ...catalog.skills.filter((skill) => !first.has(skill)).map((skill) => ({ key: skill.id, skill })),
  ];
}

export async function firstIds(live: LiveView, service: Service): Promise<string[]> {
  const { skills } = await listSkills(live, undefined, service);
  return skills.slice(0, SHOWN_BY_HOSTS).flatMap(({ uri }) => parseUri(live.current, uri)?.skill.id ?? []);
}

/** `skills/get`. */
export async function getSkill(catalog: Catalog, uri: string, { options }: Service): Promise<{ skill: Entry }> {
  const location = parseUri(catalog, uri);
  if (location?.path !== SKILL_FILE) throw invalid(`No skill is served at ${shortenForMessage(uri)}.`);
  const [skill] = await entriesOf(catalog, [location.skill]);
  if (skill) return { skill };
  const refusal = await refusalAmong(location.skill, [entryOf(location.skill)], { catalog, options });
  if (refusal) throw invalid(describeError(refusal));
  throw invalid(
    `The Skills extension cannot carry ${location.skill.id}; skillquay lint says why. Call load_skill for it.`,
  );
}

/** `resources/read`. */
export async function readResource(
  catalog: Catalog,
  uri: string,
  { options, record }: Service,
): Promise<ReadResourceResult> {
  const location = parseUri(catalog, uri);
  const file = location && resourcesOf(location.skill).find(({ path }) => path === location.path);
  if (!location || !file) throw new ResourceNotFoundError(uri);
  const refusal = await refusalAmong(location.skill, [file], { catalog, options });
  if (refusal) throw invalid(describeError(refusal));

  const bytes = await catalog.readFile(file);
  // Clients check the digest of what arrives.
  const text = exactText(bytes);
  const content =
    text === undefined
      ? { uri, mimeType: mediaTypeOf(file.path) ?? BINARY_TYPE, blob: Buffer.from(bytes).toString("base64") }
      : { uri, mimeType: mediaTypeOf(file.path) ?? "text/plain", text };
  if (options.transport === "stdio" && !fitsMessage(content)) {
    throw invalid(
      `${shortenForMessage(uri)} is over the limit of ${formatBytes(MESSAGE_BYTES)} for a message on stdio. Call read_skill_file for it.`,
    );
  }
  const { skill } = location;
  if (file.path === skill.entry) record(loadEvent(skill.id, skill, "resource"));
  return { contents: [content] };
}

/** `resources/directory/read`. */
export function readDirectory(catalog: Catalog, uri: string, cursor: string | undefined) {
  const location = parseUri(catalog, uri);
  const children = location ? childrenOf(resourcesOf(location.skill), location.path) : [];
  if (!location || children.length === 0) throw invalid(`${shortenForMessage(uri)} is not a directory.`);

  children.sort((a, b) => compareText(a.path, b.path));
  const { items, nextCursor } = pageAfter(children, ({ path }) => path, cursor);
  const resources = items.map(
    ({ path, file }): Resource => ({
      uri: uriOf(catalog, location.skill, path),
      name: baseName(path),
      ...(file ? { mimeType: mediaTypeOf(path), size: file.size } : { mimeType: DIRECTORY_MIME_TYPE }),
    }),
  );
  return { resources, nextCursor };
}

const fitsMessage = (value: object) => Buffer.byteLength(JSON.stringify(value)) <= MESSAGE_BYTES;
const invalid = (message: string) => new ProtocolError(ProtocolErrorCode.InvalidParams, message);
