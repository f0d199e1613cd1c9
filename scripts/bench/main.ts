import { Command } from "commander";
import { promptsBenchmark } from "./prompts.ts";
import { searchBenchmark } from "./search.ts";
import { serveBenchmark } from "./serve/index.ts";
import { siteSearchBenchmark } from "./site-search.ts";
import { hookBenchmark } from "./speed/hook.ts";
import { speedBenchmark } from "./speed/index.ts";
import { installBenchmark } from "./speed/install.ts";

/** Each takes its data by path, and measures Skillquay and its peers in turn. */
const benchmarks: Command[] = [
  searchBenchmark,
  promptsBenchmark,
  serveBenchmark,
  siteSearchBenchmark,
  speedBenchmark,
  installBenchmark,
  hookBenchmark,
];

const program = new Command("npm run bench --");
for (const benchmark of benchmarks) program.addCommand(benchmark);
await program.parseAsync();
