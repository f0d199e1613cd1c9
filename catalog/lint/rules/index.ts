import { compareText } from "../../base/text.ts";
import { readerRules } from "../../read/lint-rules/reader-rules.ts";
import type { Rule } from "../rule.ts";
import * as listed from "./list.ts";
import { safetyRules } from "./safety/index.ts";

const GROUPS = ["spec/", "portability/", "quality/", "safety/", "release/", "search/"];
const groupOf = ({ id }: Rule) => GROUPS.findIndex((group) => id.startsWith(group));

/** In the order of the reference. */
export const allRules: Rule[] = [...readerRules, ...Object.values(listed), ...safetyRules].sort(
  (a, b) => groupOf(a) - groupOf(b) || compareText(a.id, b.id),
);
