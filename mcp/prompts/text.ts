import { UserError } from "../../catalog/base/errors.ts";
import { shortenForMessage } from "../../catalog/base/text.ts";
import { splitReference } from "../../schema/names.ts";
import { withKey } from "../replies/keys.ts";
import { overview } from "../replies/overview.ts";
import { searchReply } from "../replies/search.ts";
import type { ToolContext } from "../tool.ts";
import { tool as loadSkill } from "../tools/load-skill.ts";
import { featuredPrompts, SKILL_PROMPT } from "./listing.ts";

/** Only this much of a task is searched for. The agent gets all of it. */
const MAX_QUERY = 4000;

/** The message that a slash command sends in the user's name. Their task is never logged. */
export async function promptText(name: string, task: string, context: ToolContext): Promise<string> {
  const { catalog } = context;
  if (name !== SKILL_PROMPT.name) {
    const skill = featuredPrompts(catalog).get(name);
    if (skill) return withSkill(skill.id, task, context);
    throw new UserError(
      `There is no prompt "${shortenForMessage(name)}".`,
      `Use ${SKILL_PROMPT.name} with a skill's id.`,
    );
  }
  if (task === "") return `Tell me briefly what skills there are.\n\n${await overview(catalog)}`;

  // "review my change" is a task even where review is an id. "/review my change" names that skill.
  const [, first = "", rest = ""] = /^(\S+)\s*(.*)$/s.exec(task) ?? [];
  const { id } = splitReference(first.toLowerCase().replace(/^[/$]/, ""));
  if (catalog.find(id) && (rest === "" || /[/$@-]/.test(first))) return withSkill(first, rest, context);

  const { text } = await searchReply(catalog, { query: task.slice(0, MAX_QUERY) });
  const parts = [
    "Do my task with the skill that fits best, if one does.",
    `A search of the skills for "${task}" gave:\n${text}`,
    // Claude Code sends only the first word after a command, and shows the model all of them.
    rest === "" && "If my command had more words than that, call search_skills with all of them first.",
  ];
  return parts.filter(Boolean).join("\n\n");
}

async function withSkill(reference: string, task: string, context: ToolContext): Promise<string> {
  const request = task ? `Follow the skill below for this task: ${task}` : "Follow the skill below.";
  const id = withKey(reference, context.catalog.resolve(reference).id);
  return `${request}\n\n${await loadSkill.call({ id }, context)}`;
}
