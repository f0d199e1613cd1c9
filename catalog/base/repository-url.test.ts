import { expect, test } from "vitest";
import { webUrlOf } from "./repository-url.ts";

test.each([
  ["git@github.com:acme/skills.git", "https://github.com/acme/skills"],
  ["ssh://git@ssh.github.com:443/acme/skills.git", "https://github.com/acme/skills"],
  ["ssh://git@altssh.gitlab.com:443/acme/skills.git", "https://gitlab.com/acme/skills"],
  ["ssh://git@gitlab.example.com:2222/acme/skills.git", "https://gitlab.example.com/acme/skills"],
  ["http://code:3000/acme/skills.git", "http://code:3000/acme/skills"],
])("the web page of %s", (remote, page) => {
  expect(webUrlOf(remote)).toBe(page);
});

test.each([
  "work:acme/skills.git",
  "git@github-work:acme/skills.git",
  "git@github.com-work:acme/skills.git",
  "git@github.com.work:acme/skills.git",
  "git@github.work:acme/skills.git",
  "git@work.github.com:acme/skills.git",
  "git@ssh.dev.azure.com:v3/acme/tools/skills",
  "ssh://git@bitbucket.example.com:7999/acme/skills.git",
  "ssh://git@gitlab-ssh.example.com/acme/skills.git",
  "me@files.example.com:/srv/git/skills.git",
])("no web page is made up for %s", (remote) => {
  expect(webUrlOf(remote)).toBeUndefined();
});
