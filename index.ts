// The library. Its types are written out here, so that they need no other package and promise no more than we keep.
import { fails, lint as runLint } from "./catalog/gate/index.ts";
import { LiveCatalog } from "./catalog/live/index.ts";
import { namedSources } from "./catalog/sources/named-sources.ts";
import { openCatalog as openSources } from "./catalog/sources/open-catalog.ts";
import { type Log, tokensIn } from "./mcp/http/options.ts";

export interface SkillFile {
  /** Relative to the skill's folder. */
  path: string;
  /** `sha256:` and 64 hex digits. */
  digest: string;
  size: number;
  executable: boolean;
}

export interface Skill {
  id: string;
  description: string;
  version?: string;
  tags: string[];
  category?: string;
  /** Its folder or archive, relative to its source. */
  path: string;
  /** Of all its files. */
  digest: string;
  /** The path of the file that holds its instructions. */
  entry: string;
  files: SkillFile[];
}

/** The published skills of a source, as they were when it was opened. */
export interface Catalog {
  /** In order of id. */
  readonly skills: readonly Skill[];
  /** The skill that `id`, a former id or `id@version` means. If there is none, it throws the reason. */
  resolve(reference: string): Skill;
  /** The text of its SKILL.md, frontmatter included. */
  readInstructions(skill: Skill): Promise<string>;
  /** The bytes, checked against the file's digest. */
  readFile(file: SkillFile): Promise<Uint8Array>;
}

export interface OpenOptions {
  /** The commit or tag at which past releases start, or "all". It overrides the config's `history`. */
  history?: string;
  /** Gets each warning that a command would print. */
  onWarning?(message: string): void;
}

/** Opens a folder, a git URL or a manifest, with the additional sources that a folder's config lists. */
export async function openCatalog(source: string, options: OpenOptions = {}): Promise<Catalog> {
  return openSources(namedSources([source]), { history: options.history, onWarning: options.onWarning });
}

export interface Finding {
  /** Such as `quality/broken-link`. */
  rule: string;
  severity: "error" | "warning";
  /** Relative to the report's `root`. */
  file: string;
  line: number;
  column: number;
  message: string;
  /** What to do about it. */
  hint: string;
  /** The other places that have the same cause. */
  alsoAt?: { file: string; line: number; column: number }[];
}

export interface LintReport {
  /** Whether the command would exit with 0. */
  passed: boolean;
  /** The catalog's folder. For a source that is no folder, the current one. */
  root: string;
  findings: Finding[];
}

export interface LintOptions {
  /** A branch, tag or commit. Only what has changed since then is reported. */
  base?: string;
  /** Whether a warning fails too. */
  strict?: boolean;
  /** Gets each warning about how the check was made. */
  onWarning?(message: string): void;
}

/** Checks a catalog, a folder or skill in one, a SKILL.md, or a source's URL. It changes no file. */
export async function lint(path: string, options: LintOptions = {}): Promise<LintReport> {
  const report = await runLint(path, { base: options.base, onWarning: options.onWarning });
  for (const note of report.notes) options.onWarning?.(note);
  return { passed: !fails(report, options), root: report.root, findings: report.findings };
}

/** With neither `token` nor `public`, only programs on this machine are served. */
export interface ServerOptions extends OpenOptions {
  /** The bearer token that clients must send. Separate several with commas. */
  token?: string;
  /** Serve whoever reaches the handler, as when your app has checked the caller already. */
  public?: boolean;
  /** The public address of `/mcp`. Other machines get links to a skill's scripts only if it is set. */
  url?: string;
  /** The origins of web pages that may call, or "*". */
  allowedOrigins?: readonly string[];
  /** The addresses or ranges of the proxies whose X-Forwarded-For is believed. */
  trustedProxies?: readonly string[];
  /** How often to ask the source for changes: every five minutes by default, and never with 0. */
  refreshMs?: number;
}

export interface Server {
  /** Takes the request and response of `node:http`, or of a framework built on it. Other paths go to `next`, or get 404. */
  readonly handle: (request: { httpVersion: string }, response: { statusCode: number }, next?: () => void) => void;
  /** Ends open subscriptions, and stops following the source. */
  close(): Promise<void>;
}

/** An MCP server for a source, to mount in an HTTP app. It answers at `/mcp`, and opens no port. */
export async function createServer(source: string, options: ServerOptions = {}): Promise<Server> {
  const { history, onWarning, refreshMs, token, url, allowedOrigins, trustedProxies } = options;
  const access = { tokens: tokensIn(token), public: options.public, url, allowedOrigins, trustedProxies };
  const log: Log = (_level, event, fields) => event === "failure" && onWarning?.(String(fields?.message));
  const http = await import("./mcp/http/server.ts");
  const live = await LiveCatalog.start(namedSources([source]), { history, onWarning, refreshMs });
  try {
    const server = await http.createServer({ ...access, live, log, mcp: { onWarning } });
    return { handle: server.handle as Server["handle"], close: () => server.close().finally(() => live.close()) };
  } catch (error) {
    live.close();
    throw error;
  }
}
