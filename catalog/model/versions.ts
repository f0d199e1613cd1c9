import coerce from "semver/functions/coerce.js";
import satisfies from "semver/functions/satisfies.js";
import { matchesDigest, type Pinnable } from "./pins.ts";

/** Labels such as `v2` and `1.10` are ordered as the semver versions that they abbreviate. */
export function toSemver(label: string) {
  return /^v?\d/i.test(label) ? coerce(label, { includePrerelease: true, loose: true }) : null;
}

/** `v1.2` and `1.2` are one label. */
export function isSameLabel(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.replace(/^v(?=\d)/i, "") === b?.replace(/^v(?=\d)/i, "");
}

const NUMBERS_ONLY = /^v?\d+(\.\d+){0,2}$/i;

/** `1` and `1.5`, which are a version to some authors and a range to semver. */
export function isShortVersion(text: string): boolean {
  return /^v?\d+(\.\d+)?$/i.test(text);
}

/** Whether a version, a range or the start of a digest means this release. No selector means every release. */
export function selects(selector: string | undefined, release: Pinnable & { version?: string }): boolean {
  if (selector === undefined) return true;
  const [wanted, label] = [selector.toLowerCase(), release.version?.toLowerCase()];
  if (wanted.startsWith("sha256:")) return matchesDigest(release, wanted);
  if (label === undefined) return false;
  if (isSameLabel(label, wanted)) return true;
  const version = toSemver(label);
  if (NUMBERS_ONLY.test(wanted)) {
    return NUMBERS_ONLY.test(label.replace(/\+.*/, "")) && version?.version === toSemver(wanted)?.version;
  }
  return version !== null && satisfies(version, selector, { includePrerelease: true });
}

/** Whether `id@range` could give this release. Here `1` and `1.5` are ranges too, as they are to `install`. */
export function isInRange(release: Pinnable & { version?: string }, range: string | undefined): boolean {
  if (range === undefined || range === "latest") return true;
  if (range.startsWith("sha256:")) return matchesDigest(release, range);
  const version = toSemver(release.version ?? "");
  return isSameLabel(release.version, range) || (version !== null && satisfies(version, range));
}
