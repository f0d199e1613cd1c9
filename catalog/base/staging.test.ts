import fs, { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { folderOf } from "../../test/support/files.ts";
import { saveFile, swapPaths } from "./staging.ts";

const renameSync = vi.spyOn(fs, "renameSync");
syncBuiltinESMExports();
afterAll(() => {
  renameSync.mockRestore();
  syncBuiltinESMExports();
});

const refusal = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

test.each(["EPERM", "EACCES", "EBUSY"])("a rename waits for a virus scanner that causes %s", (code) => {
  const folder = folderOf({ "skill/SKILL.md": "old", "new/SKILL.md": "new" });
  const [skill, file] = [join(folder, "skill"), join(folder, "skill/SKILL.md")];
  renameSync.mockImplementationOnce(refusal(code)).mockImplementationOnce(refusal(code));
  swapPaths([[skill, join(folder, "old")]], [[join(folder, "new"), skill]]);
  expect(readFileSync(file, "utf8")).toBe("new");
  renameSync.mockImplementationOnce(refusal(code));
  saveFile(file, "saved");
  expect(readFileSync(file, "utf8")).toBe("saved");
});

test("a file that stays held is left as it was", () => {
  const file = join(folderOf({ lock: "old" }), "lock");
  renameSync.withImplementation(refusal("EPERM"), () => expect(() => saveFile(file, "new")).toThrow("EPERM"));
  expect(readFileSync(file, "utf8")).toBe("old");
});
