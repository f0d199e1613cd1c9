import { readerRules } from "../../read/lint-rules/reader-rules.ts";
import type { Rule } from "../rule.ts";
import { portabilityRules } from "./portability/index.ts";
import { qualityRules } from "./quality/index.ts";
import { releaseRules } from "./release/index.ts";
import { safetyRules } from "./safety/index.ts";
import { searchRules } from "./search/index.ts";
import { specRules } from "./spec/index.ts";

export const allRules: Rule[] = [
  ...readerRules,
  ...specRules,
  ...portabilityRules,
  ...qualityRules,
  ...safetyRules,
  ...releaseRules,
  ...searchRules,
];
