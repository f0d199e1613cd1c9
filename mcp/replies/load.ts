import { counted, oneLine } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { relatedSkills } from "../../catalog/search/related.ts";
import type { Skill } from "../../schema/manifest.ts";
import { splitReference } from "../../schema/names.ts";
import type { ReplyContext } from "../tool.ts";
import { formatCall, pinned, referenceTo } from "./calls.ts";
import { childrenOf, lineOf } from "./folder.ts";
import { forAgent } from "./for-agent.ts";
import { hasScriptsOrAssets, whereOnDisk } from "./on-disk.ts";
import { checkPage, jsonBytes, pageFooter, splitPages } from "./pages.ts";

/** For what stands around a page. Fixed, so that where pages break does not depend on the rest of the catalog. */
const FRAME_BYTES = 1600;
const FILE_LIST_BYTES = 1500;
const NOTE_BYTES = 300;
const MAX_RELATED = 3;

export interface LoadRequest {
  id: string;
  /** "all" is for a reader with no limit. */
  page?: number | "all";
}

/** What `load_skill` answers and the `load` command prints. */
export async function loadReply({ id, page = 1 }: LoadRequest, context: ReplyContext): Promise<string> {
  const { catalog, replyBytes } = context;
  const skill = catalog.resolve(id);
  const text = forAgent(await catalog.readInstructions(skill)) + fileList(skill);
  const pages = page === "all" ? [text] : splitPages(text, replyBytes - FRAME_BYTES);
  const number = page === "all" ? 1 : page;
  checkPage(number, pages.length, skill.id);
  return [
    number === 1 ? await heading(id, skill, context) : "",
    pages[number - 1],
    number === pages.length ? await ending(catalog, skill) : "",
    pageFooter(number, pages.length, "load_skill", { id: pinned(skill) }),
  ].join("");
}

/** What the agent must know before it follows the instructions. */
async function heading(asked: string, skill: Skill, { catalog, options }: ReplyContext): Promise<string> {
  const { id, version, formerIds, deprecated, manualOnly } = skill;
  const present = catalog.get(id);
  const lines = [
    `Skill ${id}${version ? `@${brief(version, 60)}` : ""}`,
    formerIds?.includes(splitReference(asked).id.toLowerCase()) && "It has been renamed: use this id from now on.",
    present?.digest !== skill.digest && `This is a past version. For the present one, load ${id}.`,
    deprecated && deprecation(deprecated),
    manualOnly && "Use this skill only when the user asks for it.",
    hasScriptsOrAssets(skill) && (await whereOnDisk(catalog, skill, options)),
  ];
  return `${lines.filter(Boolean).join("\n")}\n\n`;
}

function deprecation({ reason, successor }: NonNullable<Skill["deprecated"]>): string {
  const why = reason ? `: ${brief(reason, NOTE_BYTES).replace(/\.$/, "")}` : "";
  return `Deprecated${why}.${successor ? ` Load ${successor} instead.` : ""}`;
}

function brief(text: string, room: number): string {
  const [first, more] = splitPages(oneLine(text), room);
  return `${first}${more ? "…" : ""}`;
}

/** Every file if that is short; otherwise the top level, and failing that its start. */
function fileList({ files, entry }: Skill): string {
  const others = files.filter(({ path }) => path !== entry);
  if (others.length === 0) return "";
  const every = others.map((file) => lineOf({ path: file.path, file })).join("\n");
  if (jsonBytes(every) <= FILE_LIST_BYTES) return `\n\nFiles:\n${every}`;

  // Folders first: each stands for many files.
  const topLevel = childrenOf(others, "").sort((a, b) => Number(Boolean(a.file)) - Number(Boolean(b.file)));
  let room = FILE_LIST_BYTES;
  const lines = topLevel.map(lineOf).filter((line) => {
    room -= jsonBytes(`${line}\n`);
    return room >= 0;
  });
  const more = topLevel.length - lines.length;
  if (more > 0) lines.push(`and ${counted(more, "more entry", "more entries")}: the path "." lists them all`);
  return `\n\nFiles:\n${lines.join("\n")}`;
}

async function ending(catalog: Catalog, skill: Skill): Promise<string> {
  const call = formatCall("read_skill_file", { id: referenceTo(catalog, skill), path: "…" });
  const reading = skill.files.length > 1 ? `\nRead a file or list a folder with ${call}` : "";
  // A search index that cannot be fetched is no reason to hold back a skill.
  const related = await relatedSkills(catalog, skill, MAX_RELATED).catch(() => []);
  return reading + (related.length > 0 ? `\n\nRelated skills: ${related.map(({ id }) => id).join(", ")}` : "");
}
