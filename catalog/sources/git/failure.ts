import { UserError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { cacheDirectory } from "../../cache/location.ts";
import { AccessDeniedError } from "../remote/credentials.ts";
import { viaProxy } from "../remote/proxy.ts";
import { UnreachableError } from "../remote/retry-policy.ts";

/** The host answers, but will not give what was asked in that way. */
export class NotOfferedError extends UserError {}

const DENIED = /could not read (Username|Password)|unable to get password|Authentication failed|returned error: 40[13]/;
const SSH_DENIED = /Permission denied \(|Permission denied, please|Too many authentication failures/;
const UNKNOWN_HOST_KEY = /Host key verification failed/;
const NOT_OFFERED =
  /not our ref|unadvertised object|couldn't find remote ref|does not support shallow|Cannot obtain needed/;
const NOT_A_REPOSITORY = /not found|not be found|not appear to be a git repo|is this a git repository|not exported/i;
const DISK_FULL = /No space left on device|Disk quota exceeded/;
const UNTRUSTED = /SSL certificate|certificate verif|certificate subject name/i;
const OTHER_OWNER = /dubious ownership|unsafe repository/;
const PROXY_REFUSED = /from proxy after CONNECT|CONNECT tunnel failed|resolve proxy|returned error: 407/;
const TRANSIENT =
  /Could not resolve|(Failed|unable|Couldn't) to connect|unable to look up|Connection (refused|reset|closed)|timed out|unreachable|No route|Empty reply|Recv failure|early EOF|unexpected disconnect|RPC failed|returned error: (408|429|5\d\d)/i;

/** Turns what git wrote into one sentence. */
export function explainGitFailure(output: string, url: string, refusalAdvice: string): UserError {
  // A word in the address, such as "unreachable", says nothing of the failure.
  const stderr = output.replaceAll(url, "");
  const cause = causeIn(output.replaceAll(`${url}/`, url));
  if (DENIED.test(stderr)) {
    return new AccessDeniedError(`${url} refused access; ${refusalAdvice}.`);
  }
  if (SSH_DENIED.test(stderr))
    return new AccessDeniedError(`${url} refused access; add a key that it accepts with ssh-add.`);
  if (UNKNOWN_HOST_KEY.test(stderr)) {
    return new UserError(`ssh does not trust the host key of ${url}; connect once with ssh to check it.`);
  }
  if (DISK_FULL.test(stderr)) {
    return new UserError(`The disk of ${cacheDirectory()} is full; free some space, or set SKILLQUAY_CACHE_DIR.`);
  }
  if (UNTRUSTED.test(stderr)) {
    return new UserError(`git does not trust ${url} (${cause}); for a private CA, set git's http.sslCAInfo.`);
  }
  if (OTHER_OWNER.test(stderr)) {
    return new UserError(
      `git will not read ${url}, which another user owns; add it to safe.directory in git's global config.`,
    );
  }
  if (PROXY_REFUSED.test(stderr)) {
    return new UnreachableError(`${url} cannot be reached through the proxy (${cause}); check the proxy settings.`);
  }
  if (NOT_OFFERED.test(stderr)) return new NotOfferedError(`${url} does not offer what was asked for (${cause}).`);
  if (TRANSIENT.test(stderr))
    return new UnreachableError(
      `${url}${viaProxy(URL.parse(url))} cannot be reached (${cause}); check the URL and the network.`,
    );
  if (NOT_A_REPOSITORY.test(stderr) && !/command not found|: \d+: /.test(stderr)) return notARepository(url);
  return new UserError(`git cannot fetch ${url} (${cause}).`);
}

export function notARepository(url: string): UserError {
  const maybeSite = /^https?:/.test(url) && !url.endsWith(".git");
  const advice = maybeSite
    ? `for a catalog's site, name ${url.replace(/\/index\.html$/, "")}/manifest.json`
    : "check the address and your access";
  return new UserError(`There is no git repository at ${url}; ${advice}.`);
}

/** The first line that is not progress. The lines after it are git's general advice. */
function causeIn(stderr: string): string {
  const isNoise = (line: string) =>
    /^\s*$|^(warning|hint|From|remote: Total)\b|^ [*+] |\d+%|, done\.|objects: /i.test(line);
  const lines = stderr.split(/[\r\n]+/).filter((line) => !isNoise(line));
  const line = lines.find((each) => TRANSIENT.test(each) && !each.endsWith(":")) ?? lines[0] ?? "it gave no reason";
  const bare = line.replace(/^(fatal|error): (unable to access '.*?': )?| after \d+ ms|[.\s]+$/g, "");
  return oneLine(bare).slice(0, 300);
}
