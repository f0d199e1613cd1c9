import type { Rule } from "../../rule.ts";
import { brokenLink } from "./broken-link.ts";
import { cutDescription } from "./cut-description.ts";
import { emptyBody } from "./empty-body.ts";
import { escapingLink } from "./escaping-link.ts";
import { mistypedKey } from "./mistyped-key.ts";
import { nearDuplicate } from "./near-duplicate.ts";
import { oversizedBody } from "./oversized-body.ts";
import { sidecar } from "./sidecar.ts";
import { sidecarFiles } from "./sidecar-files.ts";
import { templateText } from "./template-text.ts";
import { unknownRule } from "./unknown-rule.ts";
import { unknownSkill } from "./unknown-skill.ts";
import { unmatchedPath } from "./unmatched-path.ts";
import { unmetRequirement } from "./unmet-requirement.ts";

export const qualityRules: Rule[] = [
  mistypedKey,
  cutDescription,
  brokenLink,
  escapingLink,
  oversizedBody,
  emptyBody,
  templateText,
  nearDuplicate,
  sidecar,
  sidecarFiles,
  unknownRule,
  unknownSkill,
  unmatchedPath,
  unmetRequirement,
];
