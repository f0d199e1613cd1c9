import * as z from "zod";
import { loadEvent } from "../load-event.ts";
import { withKey, withoutKey } from "../replies/keys.ts";
import { defineTool, READ_ONLY } from "../tool.ts";

export const tool = defineTool({
  name: "load_skill",
  description: "Get a skill's instructions and file list. Follow the instructions.",
  input: z.object({ id: z.string().describe("id or id@version"), page: z.int().optional() }),
  annotations: READ_ONLY,
  alwaysLoad: true,
  async call({ id: reference, page = 1 }, context) {
    const { loadReply } = await import("../replies/load.ts");
    const skill = context.catalog.resolve(withoutKey(reference));
    const id = context.started?.has(skill.id) ? withKey(withoutKey(reference), skill.id) : reference;
    const text = await loadReply({ id, page }, context);
    if (page === 1) context.record(loadEvent(skill.id, skill, "tool"));
    return text;
  },
});
