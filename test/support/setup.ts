import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

// Each test file gets a scratch folder, a cache and git settings of its own, and none of the developer's.
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "skillquay-test-")));
mkdirSync(join(scratch, "cache"));
writeFileSync(
  join(scratch, "gitconfig"),
  "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n" +
    // These spare each commit a second process and a wait for the disk.
    "[gc]\nauto = 0\n[maintenance]\nauto = false\n[core]\nfsync = none\n",
);
// No test needs their certificates either, which Node would load each time that it starts.
for (const name of Object.keys(process.env)) {
  if (/^(SKILLQUAY_|GIT_|GITHUB_|PORT$|NODE_EXTRA_CA_CERTS$)|^(https?|all|no)_proxy$/i.test(name))
    delete process.env[name];
}
Object.assign(process.env, {
  TEST_SCRATCH: scratch,
  SKILLQUAY_CACHE_DIR: join(scratch, "cache"),
  GIT_CONFIG_GLOBAL: join(scratch, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
});

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
