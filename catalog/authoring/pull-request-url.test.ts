import { expect, test } from "vitest";
import { reviewUrl } from "./pull-request-url.ts";

const request = { branch: "skill/deploy", base: "main" };

test.each([
  ["git@github.com:acme/skills.git", "https://github.com/acme/skills/compare/main...skill/deploy?expand=1"],
  ["https://me:pw@codeberg.org/acme/skills", "https://codeberg.org/acme/skills/compare/main...skill/deploy?expand=1"],
  [
    "ssh://git@gitlab.example.com:2222/acme/team/skills.git",
    "https://gitlab.example.com/acme/team/skills/-/merge_requests/new" +
      "?merge_request%5Bsource_branch%5D=skill%2Fdeploy&merge_request%5Btarget_branch%5D=main",
  ],
  [
    "https://me@bitbucket.org/acme/skills.git",
    "https://bitbucket.org/acme/skills/pull-requests/new?source=skill%2Fdeploy&dest=main",
  ],
  ["http://git.example.com:3000/a/b.git", "http://git.example.com:3000/a/b/compare/main...skill/deploy?expand=1"],
  ["/srv/skills.git", undefined],
])("%s", (remote, expected) => {
  expect(reviewUrl(remote, request)).toBe(expected);
});

test("a host with a name of its own is taken at its word", () => {
  const url = "https://code.example.com/a/b/-/merge_requests/new?merge_request%5Bsource_branch%5D=skill%2Fdeploy";
  const output = `remote: Help: https://code.example.com/help\nremote: \nremote:   ${url}        \nTo code.example.com\n`;
  expect(reviewUrl("git@code.example.com:a/b.git", request, output)).toBe(url);
});
