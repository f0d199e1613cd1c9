import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { folderOf } from "../../test/support/files.ts";
import { packCopy } from "./pack-copy.ts";

test("a tarball ends with two empty blocks, however much of its last record the files fill", async () => {
  for (let blocks = 1; blocks <= 20; blocks++) {
    const copy = folderOf({
      "package.json": "{}",
      LICENSE: "MIT",
      "dist/skillquay.js": "x".repeat(512 * blocks),
      "schema/config.schema.json": "{}",
    });
    expect(gunzipSync(await packCopy(copy, "tgz")).subarray(-1024)).toEqual(Buffer.alloc(1024));
  }
});
