import type { Skill, Unavailable } from "../../schema/manifest.ts";
import { isWithholding } from "./finding.ts";

/** All that is published of a skill with a safety error. */
export function withheldEntry({ id, findings = [] }: Pick<Skill, "id" | "findings">): Unavailable {
  const [first] = findings.filter(isWithholding);
  return { id, cause: "withheld", reason: `${first?.rule} at ${first?.file}:${first?.line}: ${first?.message}` };
}
