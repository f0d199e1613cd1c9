import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { shellLine } from "../../catalog/base/shell.ts";
import { snippetsFor } from "./commands.ts";

test.each([
  [undefined, "skillquay lint"],
  ["skillquay", "skillquay lint"],
  [
    "https://example.com/sq.git#v1",
    "npx --yes --allow-git=all --allow-remote=all '--package=git+https://example.com/sq.git#v1' skillquay lint",
  ],
])("with the package %s, nothing is fetched by name", (url, command) => {
  expect(snippetsFor({ package: url, skills: [] }).run("lint")).toBe(command);
});

test.skipIf(process.platform === "win32")("a shell reads each word back as it was", () => {
  const words = ["a@1.0", "it's", "$(echo x) `echo y`", "", "a\nb", "*", "~", "#"];
  expect(execFileSync("sh", ["-c", shellLine("printf", "%s|", ...words)], { encoding: "utf8" })).toBe(
    `${words.join("|")}|`,
  );
});
