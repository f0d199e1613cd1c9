import { resolve } from "node:path";
import { UserError } from "../../catalog/base/errors.ts";
import { counted, decodeText, oneLine } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { type Layout, layoutOf } from "../../catalog/model/disk-layout.ts";
import { omissionsOfSkill } from "../../catalog/model/omissions.ts";
import { PLUGIN_ROOT_VARIABLE } from "../../catalog/model/plugins/file-names.ts";
import { explainUnmet } from "../../catalog/model/requirements.ts";
import { pathFromSkill } from "../../catalog/model/shared-files.ts";
import { folderVariableIn, loaderNotes } from "../../catalog/read/loader-notes.ts";
import { filesThatRestrict, restrictionsInFiles } from "../../catalog/read/restrictions-of.ts";
import { relatedSkills } from "../../catalog/search/related.ts";
import type { Skill } from "../../schema/manifest.ts";
import { splitReference } from "../../schema/names.ts";
import { howToStart, installedFor } from "../installed.ts";
import type { ReplyContext } from "../tool.ts";
import { formatCall, pinned, referenceTo } from "./calls.ts";
import { childrenOf, lineOf } from "./folder.ts";
import { forAgent } from "./for-agent.ts";
import { hasKey, withKey, withoutKey } from "./keys.ts";
import { hasScriptsOrAssets, whereOnDisk } from "./on-disk.ts";
import { checkPage, jsonBytes, pageFooter, splitPages } from "./pages.ts";
import { refusalOf } from "./restricted.ts";

/** For what stands around a page. Fixed, so that where pages break does not depend on the rest of the catalog. */
const FRAME_BYTES = 1600;
/** More of the same, for a skill that needs other skills or files. */
const NEEDS_BYTES = 1200;
/** More of the same, for a link to the skill's archive. */
const LINK_BYTES = 800;
const FILE_LIST_BYTES = 1500;
const NOTE_BYTES = 300;
const MAX_RELATED = 3;

interface LoadRequest {
  id: string;
  /** "all" is for a reader with no limit. */
  page?: number | "all";
  /** A person may read a skill that an agent may not load. */
  isForPerson?: boolean;
}

/** What `load_skill` answers and the `load` command prints. */
export async function loadReply(
  { id: typed, page = 1, isForPerson }: LoadRequest,
  context: ReplyContext,
): Promise<string> {
  const { catalog, replyBytes } = context;
  const id = withoutKey(typed);
  const skill = catalog.resolve(id);
  const read = await catalog.readFiles(filesThatRestrict(skill));
  const { guards, manualOnly } = await restrictionsInFiles(read);
  const isRefused = guards || (manualOnly && !hasKey(typed, skill.id));
  if (isRefused && !isForPerson) {
    const installed = await installedFor(context.agent, catalog, context.options.sources);
    const copy = context.agent === "claude" && referenceTo(catalog, skill) === skill.id && installed.get(skill.id);
    throw copy
      ? new UserError(`${skill.id} is installed: ${howToStart(skill, copy)}.`)
      : refusalOf(skill, { guards }, context);
  }

  const instructions = forAgent(decodeText(read[0]?.bytes as Uint8Array));
  const notes = loaderNotes(instructions).join("\n");
  const list = [fileList(skill), brief(omissionsOfSkill(skill).join(" "), NOTE_BYTES)].filter(Boolean).join("\n");
  const variables = { plugin: PLUGIN_ROOT_VARIABLE.exec(instructions)?.[0], folder: folderVariableIn(instructions) };
  const hasNeeds = skill.requires || skill.shared || variables.plugin || variables.folder;
  const mayLink = context.options.transport === "http" && (skill.requires || hasScriptsOrAssets(skill));
  const frame = FRAME_BYTES + (hasNeeds ? NEEDS_BYTES : 0) + (mayLink ? LINK_BYTES : 0);
  const pages = splitPages(instructions, replyBytes - frame - jsonBytes(list + notes));
  const [first, last] = page === "all" ? [1, pages.length] : [page, page];
  checkPage(first, pages.length, skill.id);

  // An agent may never ask for the next page, so the first has the files: before a text that goes on, else after it.
  const files = list && `Files:\n${list}\n${howToRead(catalog, skill)}`;
  const parts = [
    first === 1 && [await heading(id, skill, variables, context), notes].join("\n").trim(),
    first === 1 && pages.length > 1 && files,
    pages.slice(first - 1, last).join(""),
    pages.length === 1 && files,
    last === pages.length && (await related(catalog, skill)),
  ];
  const next = { id: manualOnly ? withKey(pinned(skill), skill.id) : pinned(skill) };
  const footer = page === "all" ? "" : pageFooter(page, pages.length, "load_skill", next);
  return parts.filter(Boolean).join("\n\n") + footer;
}

/** How the instructions refer to the folders of the skill and of its plugin. */
type Variables = Partial<Record<"folder" | "plugin", string>>;

/** What the agent must know before it follows the instructions. */
async function heading(asked: string, skill: Skill, variables: Variables, context: ReplyContext): Promise<string> {
  const { catalog } = context;
  const { id, version, formerIds, deprecated } = skill;
  const present = catalog.get(id);
  const lines = [
    `Skill ${id}${version ? `@${brief(version, 60)}` : ""}`,
    formerIds?.includes(splitReference(asked).id.toLowerCase().replace(/^[/$]/, "")) &&
      "It has been renamed: use this id from now on.",
    present?.digest !== skill.digest && `This is a past version. For the present one, load ${id}.`,
    deprecated && deprecation(deprecated),
    ...(await whereItsFilesAre(skill, variables, context)),
  ];
  return lines.filter(Boolean).join("\n");
}

async function whereItsFilesAre(skill: Skill, { plugin: variable, folder }: Variables, context: ReplyContext) {
  const { catalog, options } = context;
  const layout = layoutOf(catalog, skill);
  const all = [skill, ...layout.required.map((required) => required.skill)];
  const wantsCopy =
    all.some(hasScriptsOrAssets) || (options.transport === "stdio" && (skill.shared || (variable && skill.plugin)));
  const copy = wantsCopy ? await whereOnDisk(skill, context) : undefined;
  const required = layout.required.map((each) => referenceTo(catalog, each.skill)).join(", ");
  return [
    required && brief(`It requires these skills; load each when it is called for: ${required}`, NOTE_BYTES),
    brief(layout.unmet.map(explainUnmet).join(" "), NOTE_BYTES),
    skill.shared &&
      `It has ${counted(skill.shared.length, "file")} outside its folder: read_skill_file takes such a path as it is written.`,
    copy?.note,
    folder && `${folder} stands for ${copy?.folder ?? "the skill's folder, where the paths of read_skill_file start"}.`,
    variable && `\${${variable}} stands for ${describePluginRoot(layout, copy?.folder)}.`,
  ];
}

/** `copy` is the skill's folder on disk, when there is one. */
function describePluginRoot({ folder, pluginRoot }: Layout, copy: string | undefined): string {
  if (pluginRoot === undefined) return "nothing here, since this skill is in no plugin";
  const path = pathFromSkill({ path: folder }, pluginRoot) || ".";
  return copy ? `${resolve(copy, path)} (set it to that when you run a script)` : `${path} from the skill's folder`;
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
  const every = others.map((file) => lineOf({ path: file.path, file })).join("\n");
  if (jsonBytes(every) <= FILE_LIST_BYTES) return every;

  // Folders first: each stands for many files.
  const topLevel = childrenOf(others, "").sort((a, b) => Number(Boolean(a.file)) - Number(Boolean(b.file)));
  let room = FILE_LIST_BYTES;
  const lines = topLevel.map(lineOf).filter((line) => {
    room -= jsonBytes(`${line}\n`);
    return room >= 0;
  });
  const more = topLevel.length - lines.length;
  if (more > 0) lines.push(`and ${counted(more, "more entry", "more entries")}: the path "." lists them all`);
  return lines.join("\n");
}

function howToRead(catalog: Catalog, skill: Skill): string {
  return `Read a file or list a folder with ${formatCall("read_skill_file", { id: referenceTo(catalog, skill), path: "…" })}`;
}

async function related(catalog: Catalog, skill: Skill): Promise<string> {
  // A search index that cannot be fetched is no reason to hold back a skill.
  const skills = await relatedSkills(catalog, skill, MAX_RELATED).catch(() => []);
  return skills.length > 0 ? `Related skills: ${skills.map(({ id }) => id).join(", ")}` : "";
}
