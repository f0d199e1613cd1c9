import manifest from "../../package.json" with { type: "json" };

/** Set by the bundler to a hash of our own source. */
declare const SKILLQUAY_BUILD: string | undefined;

export const VERSION = manifest.version;

/** At the root of a built site: the package that built it. */
export const TARBALL_FILE = "skillquay.tgz";

/** Part of every cache key for derived data, since installs from git share a version number. */
export const BUILD = typeof SKILLQUAY_BUILD === "string" ? SKILLQUAY_BUILD : `unbundled ${process.pid}`;
