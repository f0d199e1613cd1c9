/** A word that neither a POSIX shell nor PowerShell changes. PowerShell gives a comma, and a leading `@`, a meaning. */
const PLAIN_WORD = /^(?!@)[\w@%+=:./-]+$/;

/** Words as one line for a POSIX shell. */
export function shellLine(...words: string[]): string {
  return words.map((word) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** Words as one line for PowerShell, which takes curly quotes for straight ones, and a quoted program for mere text. */
export function powerShellLine(...words: string[]): string {
  const quoted = words.map((word) => (PLAIN_WORD.test(word) ? word : `'${word.replace(/['‘-‛]/g, "$&$&")}'`));
  return quoted.join(" ").replace(/^'/, "& '");
}

/** The words that run Skillquay from a git or tarball URL. From npm 12 on, such a URL must be allowed. */
export function npxFrom(url: string): string[] {
  return ["npx", "--yes", "--allow-git=all", "--allow-remote=all", `--package=${url}`, "skillquay"];
}
