import { expect, test } from "vitest";
import { keepingLastFiles } from "./catalog.ts";

test("a file of the last call is not read again, unless it is listed with another size", async () => {
  const asked: string[] = [];
  const read = keepingLastFiles(async (files) => {
    asked.push(...files.map(({ path }) => path));
    return files.map((file) => ({ ...file, bytes: Buffer.from(file.digest) }));
  });
  const file = (path: string, digest: string, size = 1) => ({ path, digest, size, executable: false });
  await read([file("first", "a"), file("second", "b")]);
  await read([]);
  const again = await read([file("moved", "a"), file("new", "c")]);
  expect(again.map(({ path, bytes }) => `${path} ${bytes}`)).toEqual(["moved a", "new c"]);
  await read([file("dropped", "b"), file("resized", "a", 2)]);
  expect(asked).toEqual(["first", "second", "new", "dropped", "resized"]);
});
