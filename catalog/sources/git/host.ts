import { devNull } from "node:os";
import { UserError } from "../../base/errors.ts";
import { SCP_FORM, withoutCredentials } from "../../base/repository-url.ts";
import { oneLine } from "../../base/text.ts";
import type { GitSettings } from "../../git/environment.ts";
import { GitError, spawnGit } from "../../git/spawn.ts";
import { basicAuthorization, credentialsOf, firstAccepted } from "../remote/credentials.ts";
import { type RetryPolicy, retryUnreachable, unlessStalled } from "../remote/retry-policy.ts";
import type { SourceSpec } from "../source.ts";
import { explainGitFailure, RedirectError } from "./failure.ts";

/** One way to be let in: a header of ours, or the user's own git credentials. */
interface Access {
  authorization?: string;
  user?: string;
}

const SETTINGS: GitSettings = [
  ["credential.interactive", "false"],
  ["core.hooksPath", devNull],
  // One pack for each fetch, and nothing that goes on in the background.
  ["fetch.unpackLimit", "1"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
];

/** No program may ask for a password. Failures are told apart by their wording, so git must speak English. */
const ENV = { GIT_ASKPASS: "", SSH_ASKPASS: "", SSH_ASKPASS_REQUIRE: "never", LC_ALL: "C" };

const ADVERTISEMENT = "/info/refs?service=git-upload-pack";

/** A git remote, with the means to be let in. */
export class GitHost {
  /** As it was named, without credentials. */
  readonly url: string;
  #movedTo: string | undefined;
  readonly #ways: Access[];

  constructor(spec: SourceSpec) {
    const typed = spec.location.replace(/^git\+(?=\w+:\/\/)/i, "").replace(/^\w+(?=:\/\/)/, (s) => s.toLowerCase());
    this.url = withoutCredentials(typed).replace(/(?<=[^/:])\/+$/, "");
    if (!isSafeAddress(this.url) || (typed.startsWith("http") && typed.includes("://") && !URL.canParse(typed))) {
      throw new UserError(
        `${oneLine(this.url)} is not a git URL that can be used; give https://, ssh://, git://, file:// or ` +
          "user@host:path, with any password percent-encoded.",
      );
    }
    this.#ways = /^https?:\/\//.test(typed) ? waysInto(new URL(typed), spec) : [{}];
  }

  /** The commit that each ref points to: HEAD and all others, or only branches and tags. */
  async refs(which: "all" | "branches and tags", retryPolicy: RetryPolicy): Promise<Map<string, string>> {
    // The null device keeps git from reading the config of a checkout that we happen to be in.
    const { stdout } = await this.#run(
      ["ls-remote", ...(which === "all" ? [] : ["--heads", "--tags"])],
      [],
      devNull,
      retryPolicy,
    );
    // An annotated tag is followed by a line, ending in ^{}, with the commit that it names.
    const lines = stdout.matchAll(/^([0-9a-f]{40,64})\t(\S+?)(?:\^\{\})?$/gm);
    return new Map([...lines].map(([, commit = "", name = ""]) => [name, commit]));
  }

  async fetch(gitDirectory: string, flags: string[], refspecs: string[], retryPolicy: RetryPolicy): Promise<void> {
    const command = ["fetch", "--progress", "--no-write-fetch-head", "--no-recurse-submodules", ...flags];
    await this.#run(command, refspecs, gitDirectory, retryPolicy);
  }

  #run(command: string[], refspecs: string[], gitDirectory: string, retryPolicy: RetryPolicy) {
    const env = { ...ENV, GIT_DIR: gitDirectory };
    const runAs = (access: Access) =>
      unlessStalled(this.url, retryPolicy, async (signal, onProgress) => {
        const call = () => {
          const args = [...command, "--", this.#movedTo ?? this.url, ...refspecs];
          const settings = [...SETTINGS, ...settingsFor(access, this.url)];
          return spawnGit(args, { purpose: "caching", env, settings, signal, onProgress }).catch((error: unknown) => {
            throw error instanceof GitError ? explainGitFailure(this.#redacted(error.message), this.url) : error;
          });
        };
        return call().catch(async (error: unknown) => {
          if (!(error instanceof RedirectError && (await this.#followMove(access, signal)))) throw error;
          return call();
        });
      });
    return retryUnreachable(() => firstAccepted(this.#ways, runAs), retryPolicy);
  }

  /** git would take our header along any redirect, so we follow them ourselves, and only within the origin. */
  async #followMove({ authorization }: Access, signal: AbortSignal): Promise<boolean> {
    if (!authorization) return false;
    const request = { headers: { authorization }, redirect: "manual", signal } as const;
    const response = await fetch(this.url + ADVERTISEMENT, request).catch(() => undefined);
    const target = URL.parse(response?.headers.get("location") ?? "", this.url + ADVERTISEMENT);
    if (target?.origin !== new URL(this.url).origin) return false;
    this.#movedTo = target.origin + target.pathname.replace(/\/info\/refs$/, "");
    return true;
  }

  /** A host may repeat what it was sent. */
  #redacted(text: string): string {
    const secrets = this.#ways.flatMap(({ authorization }) => {
      const encoded = authorization?.slice("Basic ".length);
      return encoded ? [encoded, ...Buffer.from(encoded, "base64").toString().split(":")] : [];
    });
    return secrets.filter(({ length }) => length >= 6).reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
  }
}

/** Rules out `ext::` and other remote helpers, and whatever git or ssh could take for an option. */
function isSafeAddress(url: string): boolean {
  if (/\p{Cc}|^[\w+.-]*::/u.test(url)) return false;
  if (url.startsWith("file://")) return true;
  const isAddress = url.includes("://") ? /^(https?|ssh|git):\/\/[^/]/.test(url) : SCP_FORM.test(url);
  return isAddress && !/^(\w+:\/\/)?([^/]*@)?\[?(-|%2d)|^\w+:\/\/\[?(-|%2d)/i.test(url);
}

function waysInto(url: URL, spec: SourceSpec): Access[] {
  const { user, password, token } = credentialsOf(url, spec);
  const as = (name?: string, secret?: string) => ({ authorization: basicAuthorization(name, secret) });
  if (password) return [as(user, password)];
  const named = token?.match(/^([^:]+):(.+)$/);
  if (named) return [as(named[1], named[2])];
  if (token) return [as(user ?? "x-access-token", token)];
  // A name alone is a token on GitHub, and on Bitbucket and Azure the account to ask the credential helpers for.
  return user ? [as(user), as("x-access-token", user), { user }] : [{}];
}

function settingsFor({ authorization, user }: Access, url: string): GitSettings {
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
