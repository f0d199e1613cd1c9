import type { ContentBlock } from "@modelcontextprotocol/server";
import { UserError } from "../../catalog/base/errors.ts";
import { baseName } from "../../catalog/base/paths.ts";
import { decodeText, isText } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { requirementsOf } from "../../catalog/model/requirements.ts";
import { reachableFilesOf } from "../../catalog/model/shared-files.ts";
import { restrictionsOf } from "../../catalog/read/restrictions-of.ts";
import { formatBytes } from "../../schema/limits.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { uriOf } from "../extension/uris.ts";
import type { ReplyContext, ToolReply } from "../tool.ts";
import { formatCall, pinned } from "./calls.ts";
import { findFiles } from "./find-path.ts";
import { childrenOf, lineOf, showPath } from "./folder.ts";
import { withoutKey } from "./keys.ts";
import { BINARY_TYPE, imageTypeOf, mediaTypeOf } from "./media-type.ts";
import { whereOnDisk } from "./on-disk.ts";
import { checkPage, jsonBytes, pageFooter, REPLY_BYTES, splitPages } from "./pages.ts";
import { isRestricted, refusalAmong } from "./restricted.ts";

const TOOL = "read_skill_file";

/** For the footer, less its path. Fixed, so that pages break at the same places whatever the skill is called. */
const FOOTER_BYTES = 400;

/** As base64 this is under what models take as an image, and under the 10 MiB at which stdio clients hang up. */
export const PART_BYTES = 3 * 1024 * 1024;

export interface FileRequest {
  id: string;
  path: string;
  page?: number;
  /** A person may read a skill that an agent may not load. */
  isForPerson?: boolean;
}

interface SkillPath {
  skill: Skill;
  path: string;
}

/** What `read_skill_file` answers: a page of a text file or of a folder's listing, or a binary file. */
export async function fileReply(request: FileRequest, context: ReplyContext): Promise<ToolReply> {
  const { id, path: typed, page, isForPerson } = request;
  const { catalog } = context;
  const skill = catalog.resolve(withoutKey(id));
  const { path, files } = findFiles(catalog, skill, typed);
  const file = files.find((candidate) => candidate.path === path);
  if (!file) return textPage({ skill, path: path || "." }, listingOf(files, path), context, page);

  const refusal = !isForPerson && (await refusalAmong(skill, [file], context));
  if (refusal) throw refusal;
  const bytes = await catalog.readFile(file);
  const location = inItsOwnSkill(catalog, skill, file);
  if (isText(bytes)) return textPage(location, decodeText(bytes) || "[The file is empty.]", context, page);
  return binaryPart(location, bytes, page, context);
}

/** A pin does not cover the skills that its skill requires, so a file of theirs is continued under their own pin. */
function inItsOwnSkill(catalog: Catalog, asked: Skill, { path, digest }: SkillFile): SkillPath {
  const isOwn = reachableFilesOf(asked).some((file) => file.path === path && file.digest === digest);
  for (const skill of isOwn ? [] : requirementsOf(catalog, asked).skills) {
    const same = reachableFilesOf(skill).find(
      (file) => file.digest === digest && baseName(file.path) === baseName(path),
    );
    if (same) return { skill, path: same.path };
  }
  return { skill: asked, path };
}

export function listingOf(files: readonly SkillFile[], folder: string): string {
  return childrenOf(files, folder).map(lineOf).join("\n");
}

function textPage({ skill, path }: SkillPath, text: string, { replyBytes }: ReplyContext, page = 1): string {
  const room = replyBytes - FOOTER_BYTES - jsonBytes(JSON.stringify(path));
  const pages = splitPages(text, Math.max(room, FOOTER_BYTES));
  checkPage(page, pages.length, showPath(path));
  return pages[page - 1] + pageFooter(page, pages.length, TOOL, { id: pinned(skill), path });
}

/** A file too large for one message comes in parts, but only to a caller that has been told so and asks for one. */
async function binaryPart(
  { skill, path }: SkillPath,
  bytes: Uint8Array,
  asked: number | undefined,
  context: ReplyContext,
): Promise<ContentBlock[]> {
  const total = Math.ceil(bytes.length / PART_BYTES);
  const page = asked ?? 1;
  checkPage(page, total, showPath(path));
  const next = { id: pinned(skill), path };
  const about = `${showPath(path)} is binary, ${formatBytes(bytes.length)}.`;
  if (total > 1 && asked === undefined) {
    const parts = `It can be read in ${total} parts, to be joined: ${formatCall(TOOL, { ...next, page })}.`;
    const onDisk = await noteOnDisk(skill, context);
    throw new UserError(
      `${about} That is over the limit of ${formatBytes(PART_BYTES)} for one reply.`,
      `${parts}\n${onDisk}`,
    );
  }

  const data = Buffer.from(bytes.subarray((page - 1) * PART_BYTES, page * PART_BYTES)).toString("base64");
  const imageType = total === 1 && imageTypeOf(bytes);
  if (imageType) return [{ type: "image", data, mimeType: imageType }];
  // A host would show a model anything that is typed as an image, and the model's API would refuse the conversation.
  const type = mediaTypeOf(path);
  const mimeType = type && total === 1 && !type.startsWith("image/") ? type : BINARY_TYPE;
  // Some hosts save the bytes to a file. Others give the model the base64, cut short.
  const onDisk = total === 1 && data.length > REPLY_BYTES ? `\n${await noteOnDisk(skill, context)}` : "";
  return [
    { type: "text", text: about + onDisk + pageFooter(page, total, TOOL, next) },
    { type: "resource", resource: { uri: uriOf(context.catalog, skill, path), mimeType, blob: data } },
  ];
}

/** A copy would hold the skill's instructions too. */
async function noteOnDisk(skill: Skill, context: ReplyContext): Promise<string> {
  return isRestricted(await restrictionsOf(context.catalog, skill)) ? "" : (await whereOnDisk(skill, context)).note;
}
