import type { Finding } from "../../schema/finding.ts";
import { isWithholding } from "../model/finding.ts";
import type { CapabilityKind } from "./capabilities/kinds.ts";

export interface SafetyScore {
  score: number;
  level: "clean" | "review" | "risky" | "blocked";
}

const POINTS_FOR_A_RULE = 20;
const POINTS_FOR_RUNNING = { automatically: 20, "on request": 10, never: 0 };
const LOWEST_FOR_REVIEW = 60;

/** A safety error scores 0. Otherwise each safety rule that warns costs points, and so does running anything. */
export function safetyScore(
  findings: readonly Pick<Finding, "rule" | "severity">[],
  runs: CapabilityKind["runs"],
): SafetyScore {
  if (findings.some(isWithholding)) return { score: 0, level: "blocked" };
  const warned = new Set(findings.map(({ rule }) => rule).filter((rule) => rule.startsWith("safety/")));
  const cost = POINTS_FOR_A_RULE * warned.size + POINTS_FOR_RUNNING[runs];
  const score = Math.max(POINTS_FOR_A_RULE, 100 - cost);
  return { score, level: cost === 0 ? "clean" : score >= LOWEST_FOR_REVIEW ? "review" : "risky" };
}
