/** The paths of a git host's web pages, below a repository's own page. */
export interface Forge {
  host: RegExp;
  edit: string;
  view: string;
  commit: string;
  /** Ends where the title goes. */
  newIssue?: string;
  /** Takes names that are already percent-encoded. */
  newPullRequest?(branch: string, base: string): string;
}

/** Also the best guess for a host whose name does not say what it runs. */
export const GITHUB = {
  host: /github/,
  edit: "edit",
  view: "blob",
  commit: "commit",
  newIssue: "issues/new?title=",
  newPullRequest: (branch, base) => `compare/${base}...${branch}?expand=1`.replaceAll("%2F", "/"),
} satisfies Forge;

const FORGES: Forge[] = [
  {
    host: /gitlab/,
    edit: "-/edit",
    view: "-/blob",
    commit: "-/commit",
    newIssue: "-/issues/new?issue%5Btitle%5D=",
    newPullRequest: (branch, base) =>
      `-/merge_requests/new?merge_request%5Bsource_branch%5D=${branch}&merge_request%5Btarget_branch%5D=${base}`,
  },
  { ...GITHUB, host: /codeberg|gitea|forgejo/, edit: "_edit", view: "src" },
  {
    host: /^bitbucket\.org$/,
    edit: "src",
    view: "src",
    commit: "commits",
    newPullRequest: (branch, base) => `pull-requests/new?source=${branch}&dest=${base}`,
  },
  { host: /bitbucket/, edit: "src", view: "src", commit: "commits" },
  GITHUB,
];

export function forgeOf(webUrl: string): Forge | undefined {
  return FORGES.find(({ host }) => host.test(new URL(webUrl).hostname));
}
