import { didYouMean } from "../../catalog/base/did-you-mean.ts";
import { UsageError } from "../../catalog/base/errors.ts";
import type { ServerOptions } from "../options.ts";
import type { Tool } from "../tool.ts";
import { tool as loadSkill } from "./load-skill.ts";
import { optionalTools } from "./optional.ts";
import { tool as readSkillFile } from "./read-skill-file.ts";
import { tool as searchSkills } from "./search-skills.ts";

const defaultTools = [searchSkills, loadSkill, readSkillFile];

/** Always in the same order, which hosts' prompt caches depend on. */
export async function toolsFor(options: ServerOptions): Promise<Tool[]> {
  const wanted = options.tools ?? [];
  const names = [...optionalTools.keys()];
  const unknown = wanted.find((name) => !optionalTools.has(name));
  if (unknown !== undefined) {
    throw new UsageError(
      `--tools has no "${unknown}".`,
      didYouMean(unknown, names) ?? `Choose from ${names.join(", ")}.`,
    );
  }
  const tools = [...defaultTools];
  for (const [name, load] of optionalTools) {
    if (!wanted.includes(name)) continue;
    const { tool } = await load();
    const reason = tool.whyUnavailable?.(options);
    if (reason) throw new UsageError(`--tools ${name} ${reason}`);
    tools.push(tool);
  }
  return tools;
}
