import * as z from "zod";
import { ContentError, UserError } from "../../catalog/base/errors.ts";
import { oneLine } from "../../catalog/base/text.ts";
import { SourceOpener } from "../../catalog/install/fetch/source-opener.ts";
import { installSkills } from "../../catalog/install/operations/install.ts";
import { describeOutcome, type Outcome } from "../../catalog/install/outcome.ts";
import { findTarget } from "../../catalog/install/target.ts";
import { agents } from "../../catalog/model/agents.ts";
import { resolvePage } from "../../catalog/sources/parse-spec.ts";
import { loadEvent } from "../load-event.ts";
import { defineTool } from "../tool.ts";

/** No argument takes a path or forces anything: where skills may go is the operator's choice, not the model's. */
export const tool = defineTool({
  name: "install_skill",
  description:
    "Install a skill or pack on disk for later sessions, when the user asks. To use one now, load_skill is enough.",
  input: z.object({
    id: z.string().describe("id, id@version or pack:name"),
    agent: z
      .enum(agents.map(({ name }) => name))
      .optional()
      .describe("Default: those the project uses"),
    global: z.boolean().optional().describe("For the user, not just this project"),
  }),
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  whyUnavailable: ({ transport }) =>
    transport === "stdio"
      ? undefined
      : "works only on stdio: over HTTP it would write to the server's disk, not the agent's.",
  async call({ id, agent, global }, { catalog, options, record }) {
    const { installDir: dir, history } = options;
    if (dir !== undefined && (agent || global)) {
      throw new UserError(`This server installs only into ${dir}.`, "Leave out agent and global.");
    }
    const target = findTarget({ dir, global });
    const sources = await Promise.all((options.sources ?? []).map((spec) => resolvePage(spec, {})));
    const opener = new SourceOpener(target, sources, { history });
    // The server's catalog may be minutes old, and so older than a lock that has just been pulled.
    const fresh = options.sources ? await opener.openOwn(sources) : catalog;
    const outcomes = await installSkills(fresh, [id], { target, sources, agents: agent ? [agent] : [] });
    for (const outcome of outcomes) {
      if (outcome.status === "installed" && outcome.after) record(loadEvent(outcome.id, outcome.after, "install"));
    }

    const report = [...outcomes.flatMap(linesOf), ...(fresh.stale ? [`Warning: ${fresh.stale}`] : [])].join("\n");
    const errors = outcomes.flatMap((outcome) => (outcome.status === "failed" ? [outcome.error] : []));
    if (errors.some((error) => error instanceof ContentError)) throw new ContentError(report);
    if (errors.length > 0) throw new UserError(report);
    // The host chose this server's working folder, which may not be the project that the agent has in mind.
    return `${report}\nPinned in ${target.lockFile}`;
  },
});

function linesOf(outcome: Outcome): string[] {
  const warnings = outcome.status === "failed" ? [] : outcome.warnings;
  return [describeOutcome(outcome), ...warnings.map((warning) => `Warning: ${oneLine(warning)}`)];
}
