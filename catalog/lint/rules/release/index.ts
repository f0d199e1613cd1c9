import type { Rule } from "../../rule.ts";
import { brokenRequirement } from "./broken-requirement.ts";
import { lostMention } from "./lost-mention.ts";
import { removed } from "./removed.ts";
import { renamed } from "./renamed.ts";
import { unknownWithdrawal } from "./unknown-withdrawal.ts";
import { unmatchedWithdrawal } from "./unmatched-withdrawal.ts";
import { unreviewedSource } from "./unreviewed-source.ts";
import { versionBump } from "./version-bump.ts";
import { versionReused } from "./version-reused.ts";
import { withheldSkill } from "./withheld-skill.ts";

export const releaseRules: Rule[] = [
  versionBump,
  versionReused,
  removed,
  renamed,
  brokenRequirement,
  lostMention,
  unknownWithdrawal,
  unmatchedWithdrawal,
  unreviewedSource,
  withheldSkill,
];
