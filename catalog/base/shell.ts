/** Words as one line for a POSIX shell. */
export function shellLine(...words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** The words that run Skillquay from a git or tarball URL. From npm 12 on, such a URL must be allowed. */
export function npxFrom(url: string): string[] {
  return ["npx", "--yes", "--allow-git=all", "--allow-remote=all", `--package=${url}`, "skillquay"];
}
