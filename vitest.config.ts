import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const LONGEST = /hidden\/promises|site\/browser|test\/(workflows|properties)|partial-clone/;

/** On a fresh clone Vitest goes by a file's size, and would leave one core idle while a long file ends. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLong = ({ moduleId }: TestSpecification) => Number(LONGEST.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests often wait for git, a timer or the built command, so there are more workers than cores.
    maxWorkers: availableParallelism() + 2,
    // A worker loads the libraries once for all its files. The setup file gives each a fresh copy of our own modules.
    isolate: false,
    sequence: { sequencer: LongestFirst },
    setupFiles: ["test/support/setup.ts"],
  },
});
