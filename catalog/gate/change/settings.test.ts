import { expect, test } from "vitest";
import { parseConfig } from "../../read/config.ts";
import { settingsToReview } from "./settings.ts";

function review(before, after) {
  const changes = settingsToReview(parseConfig(Buffer.from(before)), parseConfig(Buffer.from(after)));
  return changes.map(({ what, detail }) => `${what}: ${detail}`);
}

test.each([
  ["", "waivers: [{rule: safety/secret, path: a, reason: Revoked.}]", "New waiver: safety/secret for a: Revoked."],
  ["", "rules: {spec/yaml: off}", "Lowered severity: spec/yaml from error to off"],
  ["rules: {release/removed: error}", "", "Lowered severity: release/removed from error to warning"],
  ["exclude: [a]", "exclude: [a, b]", "New exclude: b"],
  ["exclude: [a/*, '!a/b']", "exclude: [a/*]", "Exception to the excludes dropped: !a/b"],
  ["exclude: [a/*, '!a/b']", "exclude: ['!a/b', a/*]", "Excludes reordered: !a/b, a/*"],
  ["", "paths: [skills]", "Narrowed paths: from every folder to skills"],
  ["paths: [a, b]", "paths: [./a/]", "Narrowed paths: from a, b to a"],
  ["exclude: [a, b]", "exclude: [b]", "Exclude dropped: a"],
  ["exclude: [a/*]", "exclude: [a/*, '!a/b']", "New exception to the excludes: !a/b"],
  ["paths: [a/b]", "paths: [a, c]", "Widened paths: from a/b to a, c"],
  ["sources: [{source: a, ref: v1}]", "sources: [{source: a, ref: v2}]", "Source changed: a at v2"],
  ["shared: [a/b]", "shared: [a]", "New shared folder: a"],
  ["removed: {vendor/a: Bad.}", "", "Removal lifted: vendor/a"],
  [
    "sources: [{source: a, exclude: [b]}]",
    "sources: [{source: a}]",
    "Skills taken from a source: a from all except b to all",
  ],
  ["history: abc1234", "history: all", "History opened: from abc1234 to all"],
  ["withdrawn: {a@1: Bad.}", "", "Withdrawal lifted: a@1"],
  ["", "sources: [{source: 'https://u:p@example.com/a.git', ref: v1}]", "New source: https://example.com/a.git at v1"],
  ["sources: [{source: a, groups: [x]}]", "sources: [{source: a}]", "Groups changed: a from x to everyone"],
  ["sources: [{source: a, groups: [x]}]", "", "Groups changed: a from x to not listed"],
  ["", "package: https://example.com/a.tgz", "New package for workflows and snippets: https://example.com/a.tgz"],
])("from %j to %j is shown", (before, after, expected) => {
  expect(review(before, after)).toEqual([expected]);
});

test.each([
  ["", "title: Ours\nrules: {release/removed: error}"],
  ["shared: [a]", "shared: [./a/b]"],
  ["history: all", "history: abc1234"],
  ["waivers: [{rule: spec/yaml, path: a, reason: Old.}]", ""],
])("from %j to %j weakens nothing", (before, after) => {
  expect(review(before, after)).toEqual([]);
});
