import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { digestOf } from "../../catalog/base/digest.ts";
import { lintPath } from "../../catalog/gate/gate.ts";
import { publishContent } from "../../catalog/publish/content.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { tempFolder } from "../support/files.ts";
import { urlOf } from "../support/git.ts";
import { hostFolder } from "../support/http.ts";
import { cases, tell } from "./histories.ts";
import { built } from "./outputs.ts";

test.each(cases(2))(
  "the cache changes no answer: history $at, config $config",
  async (history) => {
    // The cache does not trust the stamps of files that have only just been written.
    vi.setSystemTime(Date.now() + 600_000);
    onTestFinished(() => void vi.useRealTimers());
    const shared = process.env.SKILLQUAY_CACHE_DIR;
    const site = tempFolder();
    const manifest = { location: `${(await hostFolder(site)).url}manifest.json` };
    async function answerOf(spec, cache, temporary = process.env.TEST_SCRATCH) {
      Object.assign(process.env, { SKILLQUAY_CACHE_DIR: cache, TMPDIR: temporary });
      const warnings = [];
      const catalog = await openCatalog([spec], { publishing: true, onWarning: (text) => warnings.push(text) });
      const written = {};
      await publishContent(
        catalog,
        {
          write: (path, content) => {
            written[path] = digestOf(content);
          },
        },
        {},
      );
      const lint = spec.location.includes("://")
        ? undefined
        : (await lintPath(join(spec.location, spec.path ?? ""))).findings;
      return { warnings, written, lint };
    }

    // Every commit is built, and one whose config has lost a restricted source cannot be.
    await tell({ ...history, restricted: ["move", "stay", "move"] }, async ({ checkout, subfolder: path }, isLast) => {
      await built({ location: checkout, path }, site);
      for (const spec of [{ location: checkout, path }, { location: urlOf(checkout), path }, manifest]) {
        const cold = await answerOf(spec, tempFolder());
        // The shared cache has seen every earlier commit.
        expect(await answerOf(spec, shared)).toEqual(cold);
        if (!isLast) continue;
        // Nothing can be written below a file. A git source cannot do without a cache.
        const nowhere = join(site, "manifest.json", "cache");
        if (!spec.location.startsWith("file:")) expect(await answerOf(spec, nowhere, nowhere)).toEqual(cold);
        expect(await answerOf(spec, shared)).toEqual(cold);
      }
    });
  },
  300_000,
);
