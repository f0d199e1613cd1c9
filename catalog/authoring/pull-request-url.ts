import { webUrlOf } from "../base/repository-url.ts";

interface Request {
  branch: string;
  base: string;
}

const encode = encodeURIComponent;
const encodePath = (ref: string) => ref.split("/").map(encode).join("/");

/** GitHub, Gitea and Forgejo share this form, so it is also the best guess for an unknown host. */
const compare = ({ base, branch }: Request) => `compare/${encodePath(base)}...${encodePath(branch)}?expand=1`;

const hosts: [name: RegExp, page: (request: Request) => string][] = [
  [/github|gitea|forgejo|codeberg/, compare],
  [
    /gitlab/,
    ({ base, branch }) =>
      `-/merge_requests/new?merge_request%5Bsource_branch%5D=${encode(branch)}` +
      `&merge_request%5Btarget_branch%5D=${encode(base)}`,
  ],
  [/^bitbucket\.org$/, ({ base, branch }) => `pull-requests/new?source=${encode(branch)}&dest=${encode(base)}`],
];

/** The page that opens the pull request. A host that its name does not give away usually says so after a push. */
export function reviewUrl(remote: string, request: Request, pushOutput = ""): string | undefined {
  const web = webUrlOf(remote);
  const page = web && hosts.find(([name]) => name.test(new URL(web).hostname))?.[1];
  if (page) return `${web}/${page(request)}`;
  const offered = /^remote:\s+(https?:\/\/[^\s@]+\/(compare|pulls?|pull-requests|merge_requests)\b\S*)/m.exec(
    pushOutput,
  );
  return offered?.[1] ?? (web && `${web}/${compare(request)}`);
}
