import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, vi } from "vitest";

// Test files take turns in one process, so first undo what the last one did to it.
vi.resetModules();
vi.useRealTimers();
vi.unstubAllEnvs();
globalThis.firstEnvironment ??= { ...process.env };
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, globalThis.firstEnvironment);

// Each test file gets a scratch folder, a cache and git settings of its own, and none of the developer's.
const scratch = realpathSync.native(mkdtempSync(join(folderInMemory() ?? tmpdir(), "skillquay-test-")));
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
  XDG_DATA_HOME: join(scratch, "data"),
  GIT_CONFIG_GLOBAL: join(scratch, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
});

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** Git's many small files cost less there. In a container it is often too small, or cannot run a script. */
function folderInMemory() {
  if (process.platform !== "linux") return undefined;
  const mount = readFileSync("/proc/mounts", "utf8")
    .match(/ \/dev\/shm tmpfs rw.*/g)
    ?.at(-1);
  if (!mount || mount.includes("noexec")) return undefined;
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 2 ** 32 ? "/dev/shm" : undefined;
}
