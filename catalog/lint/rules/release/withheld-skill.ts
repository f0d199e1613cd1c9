import type { Unavailable } from "../../../../schema/manifest.ts";
import { joinPath } from "../../../base/paths.ts";
import type { Problem, TextLocation } from "../../../model/finding.ts";
import { defineRule } from "../../rule.ts";

export const withheldSkill = defineRule("change", {
  id: "release/withheld-skill",
  severity: "error",
  summary: "A skill of an additional source has a `safety/` error.",
  explanation: "It is not published, and `build` exits with 1 until the source is fixed or the skill is excluded.",
  check: ({ sources }) =>
    sources.flatMap(({ scope, at, withheld }) =>
      withheld.map(({ id, reason }) => withheldProblem(at, { id: joinPath(scope, id), reason })),
    ),
});

export function withheldProblem(at: TextLocation, { id, reason }: Pick<Unavailable, "id" | "reason">): Problem {
  return {
    ...at,
    message: `${id} is withheld: ${reason}`,
    hint: 'Add it to its source\'s "exclude", or take a ref that does not have the error.',
  };
}
