// An old copy of a source never lowers the lock.
import { expect, test } from "vitest";
import { skillMd } from "./support/files.ts";
import { commit, repositoryOf } from "./support/git.ts";
import { hostRepository } from "./support/git-http.ts";
import { connectStdio } from "./support/mcp.ts";
import { projectOf } from "./support/project.ts";
import { isolateEachTest, open } from "./support/remotes.ts";

const release = (version) => ({ "tides/SKILL.md": skillMd("tides", { version }) });

isolateEachTest();

test("with its source down, install moves a locked skill only to a version that is named", async () => {
  const repository = repositoryOf({ ...release("1.0.0"), "knots/SKILL.md": skillMd("knots") });
  const host = await hostRepository(repository);
  await open(host.url);
  const oldCache = process.env.SKILLQUAY_CACHE_DIR;
  commit(repository, release("1.1.0"));
  process.env.SKILLQUAY_CACHE_DIR += "/colleague";
  const project = projectOf();
  await project.install(["tides", "knots"], { from: host.url });
  const locked = project.lock();
  process.env.SKILLQUAY_CACHE_DIR = oldCache;
  await host.close();

  expect(await project.install("tides@^1")).toMatch(/^error: .*stays as it is locked/);
  expect(await project.install(["tides", "knots"])).toMatch(/stays as it is locked/);
  expect(project.lock()).toEqual(locked);
  await project.install("tides@1.0.0");
  expect(project.lock().skills.tides.version).toBe("1.0.0");
});

test("install_skill asks the source, since the lock may be newer than the server's catalog", async () => {
  const repository = repositoryOf(release("1.0.0"));
  const { url } = await hostRepository(repository);
  const project = projectOf();
  const { call } = await connectStdio([url, "--tools", "install"], { cwd: project.root });
  commit(repository, release("2.0.0"));
  await project.install("tides", { from: url });
  expect((await call("install_skill", { id: "tides" })).isError).toBe(false);
  expect(project.lock().skills.tides.version).toBe("2.0.0");
});
