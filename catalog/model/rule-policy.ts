import type { Config } from "../../schema/config.ts";
import type { Finding, Severity } from "../../schema/finding.ts";
import { matcherOf } from "../base/ignore-patterns.ts";
import { isWithholding } from "./finding.ts";

/** A config's severities and waivers. */
export class RulePolicy {
  /** What it was made from, for keys in the cache. */
  readonly toJSON: () => unknown;
  readonly #severities: Map<string, Config["rules"][string]>;
  readonly #waivers: { rule: string; covers: (path: string) => boolean }[];
  readonly #trusted: boolean;

  /** Only a `trusted` config, the first source's, can lower or waive a safety error. */
  constructor(config: Pick<Config, "rules" | "waivers">, { trusted = true } = {}) {
    this.toJSON = () => [config.rules, config.waivers, trusted];
    this.#severities = new Map(Object.entries(config.rules));
    this.#waivers = config.waivers.map(({ rule, path }) => ({ rule, covers: matcherOf([path]) }));
    this.#trusted = trusted;
  }

  severityOf({ id, severity }: { id: string; severity: Severity }): Severity | "off" {
    if (!this.#trusted && isWithholding({ rule: id, severity })) return severity;
    return this.#severities.get(id) ?? severity;
  }

  /** The findings that stand, at their configured severity. */
  apply(findings: Iterable<Finding>): Finding[] {
    return [...findings].flatMap((finding) => {
      const severity = this.severityOf({ id: finding.rule, severity: finding.severity });
      if (severity === "off" || (finding.isHarmless && severity !== "error") || this.#waives(finding)) return [];
      if (severity === finding.severity && !("isHarmless" in finding)) return finding;
      const { isHarmless, ...standing } = finding;
      return { ...standing, severity };
    });
  }

  #waives(finding: Finding): boolean {
    if (!this.#trusted && isWithholding(finding)) return false;
    return this.#waivers.some(({ rule, covers }) => rule === finding.rule && covers(finding.file));
  }
}
