import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { wholeNumber } from "../../cli/options.ts";
import { BIN, inTurn, printHeading, row, scratchFolder, servedBuildOf, timeRun } from "./measure.ts";

const input = JSON.stringify({
  hook_event_name: "UserPromptSubmit",
  prompt: "review this contract and flag its risks",
});

export const hookBenchmark = new Command("hook")
  .description("time the prompt hook on a repository, against a Node that does nothing")
  .argument("<repository>", "a clone, which is read as a git URL, as a manifest and as a folder")
  .option("--runs <count>", "how many runs to take the median of", wholeNumber, 21)
  .action(async (folder: string, { runs }: { runs: number }) => {
    const { url, host } = await servedBuildOf(folder);
    printHeading();
    for (const [kind, source] of Object.entries({ "git URL": pathToFileURL(folder).href, manifest: url, folder })) {
      const cache = scratchFolder();
      // The agent's server would have done this.
      await timeRun({ args: [BIN, "search", "anything", "--from", source], cache });
      const { ours, theirs } = await inTurn(runs, {
        ours: () => timeRun({ args: [BIN, "hook", source], cache, input }),
        theirs: () => timeRun({ args: ["-e", "0"] }),
      });
      row(`\`hook\`, ${kind}`, ours, "`node -e 0`", theirs);
    }
    host.close();
  });
