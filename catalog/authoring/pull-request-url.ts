import { forgeOf, GITHUB } from "../base/forges.ts";
import { webUrlOf } from "../base/repository-url.ts";

const OFFERED_PAGE = /^remote:\s+(https?:\/\/[^\s@]+\/(compare|pulls?|pull-requests|merge_requests)\b\S*)/m;

/** The page that opens the pull request. A host that we do not know by its name usually prints it after a push. */
export function reviewUrl(remote: string, { branch, base }: { branch: string; base: string }, pushOutput = "") {
  const web = webUrlOf(remote);
  const known = web ? forgeOf(web)?.newPullRequest : undefined;
  const offered = known ? undefined : OFFERED_PAGE.exec(pushOutput)?.[1];
  const page = (known ?? GITHUB.newPullRequest)(encodeURIComponent(branch), encodeURIComponent(base));
  return offered ?? (web && `${web}/${page}`);
}
