import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests often wait for git, a timer or the built command, so there are more workers than cores.
    maxWorkers: availableParallelism() + 2,
    setupFiles: ["test/support/setup.ts"],
  },
});
