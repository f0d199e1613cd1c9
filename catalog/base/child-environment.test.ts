import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { keepFromChildren, withSecretsHidden } from "./child-environment.ts";

test("a process that a library starts sees no token, and ours keeps them", () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("SKILLQUAY_SOURCE_TOKEN", "first-token").stubEnv("VENDOR", "vendor-token\n").stubEnv("OTHER", "kept");
  keepFromChildren("vendor-token");
  const print = "const e = process.env; [e.SKILLQUAY_SOURCE_TOKEN, e.VENDOR, e.OTHER].join()";
  expect(withSecretsHidden(() => String(execFileSync(process.execPath, ["-p", print]))).trim()).toBe(",,kept");
  expect([process.env.SKILLQUAY_SOURCE_TOKEN, process.env.VENDOR]).toEqual(["first-token", "vendor-token\n"]);
});
