import type { Finding } from "../../schema/finding.ts";
import { isWithholding } from "../model/finding.ts";

export interface SafetyScore {
  score: number;
  level: "clean" | "review" | "risky" | "blocked";
}

export const POINTS_FOR_A_RULE = 20;
export const LOWEST_FOR_REVIEW = 60;

/** A safety error scores 0. Otherwise each safety rule that warns costs the same, however often it does. */
export function safetyScore(findings: readonly Pick<Finding, "rule" | "severity">[] = []): SafetyScore {
  if (findings.some(isWithholding)) return { score: 0, level: "blocked" };
  const warned = new Set(findings.map(({ rule }) => rule).filter((rule) => rule.startsWith("safety/")));
  const score = Math.max(POINTS_FOR_A_RULE, 100 - POINTS_FOR_A_RULE * warned.size);
  return { score, level: warned.size === 0 ? "clean" : score >= LOWEST_FOR_REVIEW ? "review" : "risky" };
}
