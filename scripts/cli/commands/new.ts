import { relative } from "node:path";
import { Command } from "commander";
import { newSkill } from "../../../catalog/authoring/new-skill.ts";
import { workspaceAround } from "../../../catalog/authoring/workspace.ts";
import { note, print } from "../terminal.ts";

export const command = new Command("new")
  .description("start a skill from a template")
  .argument("<name>", "lower-case words joined by hyphens")
  .option("--description <text>", "what the skill does, and when to use it")
  .action(async (name: string, flags: { description?: string }) => {
    print(relative("", await newSkill(await workspaceAround("."), name, flags.description)));
    note(`Fill it in, and the examples in evals/evals.json beside it. Then: skillquay submit ${name}`);
  });
