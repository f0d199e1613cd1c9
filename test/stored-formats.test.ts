// What users have stored must open in every later release. The files in stored/ were written by a release: never edit them.
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { parseConfig } from "../catalog/read/config.ts";
import { skillquay } from "./support/cli.ts";
import { tempFolder } from "./support/files.ts";
import { open } from "./support/sources.ts";

function copyOfStored(name) {
  const cwd = tempFolder();
  cpSync(fileURLToPath(new URL(`stored/${name}`, import.meta.url)), cwd, { recursive: true });
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  async function run(...args) {
    const { code, stdout, stderr } = await skillquay(args, { cwd });
    expect(code, stderr).toBe(0);
    return stdout;
  }
  return { cwd, read, run };
}

describe("at format version 1", () => {
  const { cwd, read, run } = copyOfStored("v1");

  test("a manifest opens whole, with its search and its past releases", async () => {
    const { search: _, ...stored } = JSON.parse(read("catalog/manifest.json"));
    expect((await open(join(cwd, "catalog/manifest.json"))).manifest).toMatchObject(stored);
    expect(await run("search", "sail", "--from", "catalog/manifest.json")).toMatch(/^- tides/);
    expect(await run("load", "tide-tables@1.0.0", "--from", "catalog/manifest.json")).toContain("Read table 1.0.0.");
  });

  test("a lock restores, and stays as it is", async () => {
    const lock = read("skillquay.lock");
    await run("install");
    expect(read(".claude/skills/tides/SKILL.md")).toContain("Read table 1.1.0.");
    expect(read("skillquay.lock")).toBe(lock);
  });

  test("a config keeps every setting", () => {
    expect(parseConfig(Buffer.from(read("config.yaml")))).toMatchObject(parse(read("config.yaml")));
  });

  test("a usage log counts every line", async () => {
    const { events } = JSON.parse(await run("insights", "usage.jsonl", "--format", "json"));
    expect(events).toEqual({ search: 1, miss: 1, suggestion: 0, load: 1, outcome: 1, need: 1 });
  });
});

describe("at format version 1, with plugins, shared files and requirements", () => {
  const { cwd, read, run } = copyOfStored("v1-plugins");
  const from = ["--from", "catalog/manifest.json"];

  test("a manifest opens whole, and every file that it lists can be read", async () => {
    const { search: _, ...stored } = JSON.parse(read("catalog/manifest.json"));
    const catalog = await open(join(cwd, "catalog/manifest.json"));
    expect(catalog.manifest).toMatchObject(stored);
    const releases = catalog.skills.flatMap((skill) => [skill, ...(skill.releases ?? [])]);
    const files = releases.flatMap(({ files, shared = [] }) => [...files, ...shared]);
    expect(await catalog.readFiles(files)).toHaveLength(14);
    expect(await run("search", "apple tree", ...from)).toMatch(/^- prune/);
    expect(await run("load", "trees:prune", ...from)).toMatch(/requires .*sharpen/);
  });

  test("its past releases, former ids, withdrawals and pins resolve", async () => {
    const catalog = await open(join(cwd, "catalog/manifest.json"));
    const [calendar] = await catalog.readFiles(catalog.resolve("prune@1.0.0").shared);
    expect(String(calendar.bytes)).toContain("February");
    expect(catalog.resolve("picking@1.0.0")).toMatchObject({ id: "harvest", version: "1.0.0" });
    expect(() => catalog.resolve("prune@0.9.0")).toThrow("It fells the tree.");
    const { requested, digest } = JSON.parse(read("skillquay.lock")).skills.prune;
    for (const pin of [requested, digest]) expect(catalog.resolve(`prune@${pin}`).version).toBe("1.1.0");
  });

  test("a lock restores, and stays as it is", async () => {
    const lock = read("skillquay.lock");
    await run("install");
    for (const path of ["claude/skills/prune/SKILL.md", "agents/skills/harvest/scripts/weigh.sh"])
      expect(read(`.${path}`)).toBe(read(`installed/${path}`));
    expect(read("skillquay.lock")).toBe(lock);
  });

  test("installed copies and their receipts are still known as ours", async () => {
    const { cwd, read, run } = copyOfStored("v1-plugins");
    for (const name of ["claude", "agents", "skillquay"])
      renameSync(join(cwd, "installed", name), join(cwd, `.${name}`));
    // As after a pull: only its receipts tell that harvest was installed here.
    const lock = JSON.parse(read("skillquay.lock"));
    delete lock.skills.harvest;
    writeFileSync(join(cwd, "skillquay.lock"), JSON.stringify(lock));
    const output = await run("install");
    expect(output).toContain("Removed harvest from .claude/skills/harvest");
    expect(output).toContain("Removed harvest from .agents/skills/harvest");
    expect(output).toContain("prune@1.1.0 is up to date");
  });

  test("a config keeps every setting", () => {
    expect(parseConfig(Buffer.from(read("config.yaml")))).toMatchObject(parse(read("config.yaml")));
  });

  test("a usage log counts every line", async () => {
    const { events } = JSON.parse(await run("insights", "usage.jsonl", "--format", "json"));
    expect(events).toEqual({ search: 1, miss: 1, suggestion: 0, load: 3, outcome: 5, need: 1 });
  });
});
