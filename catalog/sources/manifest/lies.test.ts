import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createGzip } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { contentUrl } from "../../../schema/content-url.ts";
import { limits } from "../../../schema/limits.ts";
import { folderOf, skillMd } from "../../../test/support/files.ts";
import { listen } from "../../../test/support/http.ts";
import { hostCopyOf, isolateEachTest, open } from "../../../test/support/remotes.ts";
import { publish } from "../../../test/support/sources.ts";
import { digestOfFiles } from "../../base/digest.ts";
import { ContentError } from "../../base/errors.ts";

const built = await publish(folderOf({ "alpha/SKILL.md": skillMd("alpha"), "beta/SKILL.md": skillMd("beta") }));
const site = (intercept) => hostCopyOf(built, intercept);
const idsOf = ({ skills }) => skills.map(({ id }) => id);
const readAlpha = (catalog) => catalog.readInstructions(catalog.get("alpha"));

isolateEachTest();

describe("a host that lies", () => {
  const inAlpha = (change) => (manifest) => void change(manifest.skills[0]);

  test.each([
    [(manifest) => ({ ...manifest, schemaVersion: 3, skills: 0 }), /has schemaVersion 3, and this Skillquay reads 2/],
    [inAlpha((skill) => Object.assign(skill, { sharedRuns: [[0, 1, "a"]] })), /sharedFiles has no file 0/],
    [
      ({ skills: [skill], ...manifest }) => ({
        ...manifest,
        sharedFiles: [{ ...skill.files[0], path: "a".repeat(2 ** 20) }],
        skills: [{ ...skill, sharedRuns: Array(300).fill([0, 1, 0]) }],
      }),
      /unpacked, it is past the limit/,
    ],
    [() => ({ name: "a web app" }), /has no schemaVersion/],
    [(manifest) => void manifest.skills.push(manifest.skills[0]), /alpha is listed twice/],
    [(manifest) => ({ ...manifest, filesUrl: "//elsewhere/" }), /filesUrl/],
    [inAlpha((skill) => Object.assign(skill, { id: "../up" })), /skills\.0\.id/],
    [inAlpha((skill) => Object.assign(skill.files[0], { path: "../up" })), /skills\.0\.files\.0\.path/],
    [inAlpha((skill) => Object.assign(skill.files[0], { executable: true })), /digest that is not that of its files/],
    [inAlpha((skill) => skill.files.push(skill.files[0])), /lists a file twice/],
    [inAlpha((skill) => Object.assign(skill, { entry: "other.md" })), /does not list its instructions/],
    [(manifest) => void Object.assign(manifest.search, { size: 2 ** 40 }), /search index is past the limit/],
    [(manifest) => ({ ...manifest, future: Array(1_500_000).fill(0) }), /far more values/],
  ])("is refused: %#", async (change, message) => {
    const host = await site();
    host.edit(change);
    await expect(open(host.url)).rejects.toThrow(message);
  });

  test("about one skill's size loses only that skill", async () => {
    const host = await site();
    host.edit(
      inAlpha((skill) => {
        skill.files.push({ ...skill.files[0], path: "huge.bin", size: limits.fileBytes + 1 });
        skill.digest = digestOfFiles(skill.files);
      }),
    );
    const catalog = await open(host.url);
    expect([idsOf(catalog), (await catalog.searchIndex()).size]).toEqual([["beta"], 1]);
    expect(() => catalog.resolve("alpha")).toThrow(/huge.bin is past the limit of 64 MiB/);
  });

  test("about its index fails to search, rather than giving other skills' hits", async () => {
    const host = await site();
    host.edit((manifest) => void manifest.skills.shift());
    await expect((await open(host.url)).searchIndex()).rejects.toThrow(/that of another catalog/);
  });

  test("about a file is caught, and the lie is not cached", async () => {
    const host = await site();
    const catalog = await open(host.url);
    const file = join(host.folder, contentUrl(host.manifest, catalog.get("alpha").files[0]));
    const honest = readFileSync(file, "utf8");
    for (const lie of [honest.toUpperCase(), honest.slice(1), `${honest}more`]) {
      writeFileSync(file, lie);
      await expect(readAlpha(catalog)).rejects.toThrow(/SKILL.md does not match its digest/);
    }
    rmSync(file);
    await expect(readAlpha(catalog)).rejects.toBeInstanceOf(ContentError);
    writeFileSync(file, honest);
    expect(await readAlpha(catalog)).toBe(honest);
  });

  test.each([
    ["a web page", (response) => response.end("<!doctype html>"), /is a web page, not a manifest/],
    ["half a manifest", (response) => response.end('{"schemaVersion":1,'), /is not JSON, or was cut short/],
    ["nothing", (response) => response.writeHead(404).end(), /There is no manifest at .* \(404\)/],
    ["a loop", (response) => response.writeHead(302, { location: "/manifest.json" }).end(), /redirects more than/],
    ["a data URL", (response) => response.writeHead(302, { location: "data:,{}" }).end(), /is not followed/],
    ["a terabyte", (response) => response.writeHead(200, { "content-length": 2 ** 40 }).write(" "), /past the limit/],
    ["silence", () => true, /stalled for 0.3 s/],
    ["a drip", (response) => drip(response), /stalled for 0.3 s/],
  ])("by answering with %s gets one sentence", async (_, answer, message) => {
    vi.stubEnv("SKILLQUAY_SOURCE_TIMEOUT", "0.3");
    await expect(open((await listen((_, response) => answer(response))).url.concat("/manifest.json"))).rejects.toThrow(
      message,
    );
  });

  test("by never ending, even compressed, is cut off at the limit", async () => {
    const spaces = Buffer.alloc(2 ** 20, " ");
    const host = await listen((_, response) => {
      const gzip = createGzip({ level: 1 });
      gzip.pipe(response.writeHead(200, { "content-encoding": "gzip" }));
      const pour = () => !response.destroyed && gzip.write(spaces, pour);
      pour();
    });
    await expect(open(`${host.url}/manifest.json`)).rejects.toThrow(/past the limit of 256 MiB/);
  });
});

function drip(response) {
  const timer = setInterval(() => response.write(" "), 20);
  response.on("close", () => clearInterval(timer));
}
