const SKIPPED_NAME = /^(\.git|node_modules|__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.skillquay-tmp-.*)$/is;

/** Begins the name of anything that we write aside before moving it into place. */
export const STAGING_PREFIX = ".skillquay-tmp-";

/** Never part of a source, and not worth a word. */
export function isSkippedName(name: string): boolean {
  return SKIPPED_NAME.test(name);
}
