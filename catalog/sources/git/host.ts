import { join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { SCP_FORM, withoutCredentials } from "../../base/repository-url.ts";
import { retry } from "../../base/retry.ts";
import { oneLine } from "../../base/text.ts";
import { cacheDirectory } from "../../cache/location.ts";
import { defaultBranchIn, type GitCall, GitError, type GitSettings, spawnGit } from "../../git/index.ts";
import { basicAuthorization, credentialsOf, firstAccepted, refusalAdvice } from "../remote/credentials.ts";
import { type RetryPolicy, retryUnreachable, unlessStalled } from "../remote/retry-policy.ts";
import { signInError } from "../remote/sign-in.ts";
import type { SourceSpec } from "../source.ts";
import { explainGitFailure } from "./failure.ts";
import { redirectsIn, TRACE_HEADERS, withoutTrace } from "./redirects.ts";

/** One way to sign in: a header of ours, or the user's own git credentials. */
interface Login {
  authorization?: string;
  user?: string;
}

interface Call {
  command: string[];
  refspecs: string[];
  /** For a partial clone: a commit and its trees without files, or only the files that `refspecs` names by hash. */
  partial?: "trees" | "files";
  gitDirectory: string;
}

/** The host redirects within its origin, and the next attempt goes there. */
class MovedError extends UserError {}

const MAX_REDIRECTS = 4;

const SETTINGS: GitSettings = [
  ["credential.interactive", "false"],
  // One pack for each fetch, and nothing that goes on in the background.
  ["fetch.unpackLimit", "1"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
];

/** No program may ask for a password. Failures are told apart by their wording, so git must speak English. */
const ENV = { GIT_ASKPASS: "", SSH_ASKPASS: "", SSH_ASKPASS_REQUIRE: "never", LC_ALL: "C" };

/** A path where there is nothing. The null device would do, but Git for Windows takes no form of it for a folder. */
const nowhere = () => join(cacheDirectory(), "nothing");

/** A git remote, with its credentials. */
export class GitHost {
  /** As it was named, without credentials. */
  readonly url: string;
  /** Known once all refs have been listed. */
  defaultBranch: string | undefined;
  #movedTo: string | undefined;
  readonly #logins: Login[];
  readonly #advice: string;

  constructor(spec: SourceSpec) {
    const typed = spec.location.replace(/^git\+(?=\w+:\/\/)/i, "").replace(/^\w+(?=:\/\/)/, (s) => s.toLowerCase());
    this.url = withoutCredentials(typed).replace(/(?<=[^/:])\/+$/, "");
    if (!isSafeAddress(this.url) || (typed.startsWith("http") && typed.includes("://") && !URL.canParse(typed))) {
      throw new UserError(
        `${oneLine(this.url)} is not a git URL that can be used; give https://, ssh://, git://, file:// or ` +
          "user@host:path, with any password percent-encoded.",
      );
    }
    this.#logins = /^https?:\/\//.test(typed) ? loginsFor(new URL(typed), spec) : [{}];
    this.#advice = (spec.token ? "" : "sign in with git, or ") + refusalAdvice(spec);
  }

  /** The commit that each ref points to: HEAD and all others, or only branches and tags. */
  async refs(which: "all" | "branches and tags", retryPolicy: RetryPolicy): Promise<Map<string, string>> {
    const command = ["ls-remote", ...(which === "all" ? ["--symref"] : ["--heads", "--tags"])];
    // Without a git directory, git would read the config of a checkout that we happen to be in.
    const listing = await this.#run({ command, refspecs: [], gitDirectory: nowhere() }, retryPolicy);
    if (which === "all") this.defaultBranch = defaultBranchIn(listing);
    // An annotated tag is followed by a line, ending in ^{}, with the commit that it names.
    const lines = listing.matchAll(/^([0-9a-f]{40,64})\t(\S+?)(?:\^\{\})?$/gm);
    return new Map([...lines].map(([, commit = "", name = ""]) => [name, commit]));
  }

  async fetch(
    { flags, ...call }: Omit<Call, "command"> & { flags: string[] },
    retryPolicy: RetryPolicy,
  ): Promise<void> {
    const filter = call.partial ? ["--filter=blob:none"] : [];
    const command = ["fetch", "--progress", "--no-write-fetch-head", "--no-recurse-submodules", ...filter, ...flags];
    await this.#run({ ...call, command }, retryPolicy);
  }

  #run(call: Call, retryPolicy: RetryPolicy): Promise<string> {
    const runAs = (login: Login) =>
      unlessStalled(this.url, retryPolicy, (signal, onProgress) =>
        retry(() => this.#runOnce(call, login, { signal, onProgress }), {
          retries: MAX_REDIRECTS,
          when: (error) => error instanceof MovedError,
        }),
      );
    return retryUnreachable(() => firstAccepted(this.#logins, runAs), retryPolicy);
  }

  async #runOnce(call: Call, login: Login, transfer: Pick<GitCall, "signal" | "onProgress">): Promise<string> {
    const address = this.#movedTo ?? this.url;
    const { stdout, stderr, failed } = await spawnGit([...call.command, "--", address, ...call.refspecs], {
      purpose: "caching",
      env: { ...ENV, ...TRACE_HEADERS, GIT_DIR: call.gitDirectory },
      settings: [
        ...SETTINGS,
        ["core.hooksPath", nowhere()],
        ...settingsFor(login, this.url),
        ...partialSettings(call, address),
      ],
      ...transfer,
    }).then(
      (output) => ({ ...output, failed: false }),
      (error: unknown) =>
        error instanceof GitError ? { stdout: "", stderr: error.message, failed: true } : Promise.reject(error),
    );
    const { signIn, target } = redirectsIn(stderr, address);
    // git may take a sign-in page for an empty repository.
    const isEmptyListing = stdout === "" && call.refspecs.length === 0;
    if (signIn && (failed || isEmptyListing)) throw signInError(this.url, signIn, this.#advice);
    if (!failed) return stdout;
    if (target && login.authorization) throw this.#redirectedTo(target);
    throw explainGitFailure(this.#redacted(withoutTrace(stderr)), this.url, this.#advice);
  }

  /** git would take our header along any redirect, so we follow them ourselves, and only within the origin. */
  #redirectedTo(target: string): UserError {
    const advice = `name the new address, ${this.#redacted(target)}.`;
    if (new URL(target).origin !== new URL(this.url).origin)
      return new UserError(`${this.url} redirects elsewhere, where its token is not sent; ${advice}`);
    this.#movedTo = target;
    return new MovedError(`${this.url} redirects too often; ${advice}`);
  }

  /** A host may repeat what it was sent. */
  #redacted(text: string): string {
    const secrets = this.#logins.flatMap(({ authorization }) => {
      const encoded = authorization?.slice("Basic ".length);
      return encoded ? [encoded, ...Buffer.from(encoded, "base64").toString().split(":")] : [];
    });
    return secrets.filter(({ length }) => length >= 6).reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
  }
}

/** Set for one call and never stored, so that no later git fetches a missing file by itself, without our credentials. */
function partialSettings({ partial }: Call, address: string): GitSettings {
  if (!partial) return [];
  return [
    [`remote.${address}.promisor`, "true"],
    [`remote.${address}.partialCloneFilter`, "blob:none"],
    // A host that is told which commits we have takes us to have their files.
    ["fetch.negotiationAlgorithm", partial === "files" ? "noop" : "default"],
  ];
}

/** Rules out `ext::` and other remote helpers, and whatever git or ssh could take for an option. */
function isSafeAddress(url: string): boolean {
  if (/\p{Cc}|^[\w+.-]*::/u.test(url)) return false;
  if (url.startsWith("file://")) return true;
  const isAddress = url.includes("://") ? /^(https?|ssh|git):\/\/[^/]/.test(url) : SCP_FORM.test(url);
  return isAddress && !/^(\w+:\/\/)?([^/]*@)?\[?(-|%2d)|^\w+:\/\/\[?(-|%2d)/i.test(url);
}

function loginsFor(url: URL, spec: SourceSpec): Login[] {
  const { user, password, token } = credentialsOf(url, spec);
  const as = (name?: string, secret?: string) => ({ authorization: basicAuthorization(name, secret) });
  if (password) return [as(user, password)];
  const named = token?.match(/^([^:]+):(.+)$/);
  if (named) return [as(named[1], named[2])];
  if (token) return [as(user ?? "x-access-token", token)];
  // A name alone is a token on GitHub, and on Bitbucket and Azure the account to ask the credential helpers for.
  return user ? [as(user), as("x-access-token", user), { user }] : [{}];
}

function settingsFor({ authorization, user }: Login, url: string): GitSettings {
  if (user) return [[`credential.${new URL(url).origin}.username`, user]];
  if (!authorization) return [];
  const { origin } = new URL(url);
  return [
    [`http.${origin}/.extraHeader`, `Authorization: ${authorization}`],
    [`http.${origin}/.followRedirects`, "false"],
    // Were the token refused, git would blame the user's stored credentials, and erase them.
    ["credential.helper", ""],
  ];
}
