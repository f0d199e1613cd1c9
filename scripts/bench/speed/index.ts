import { resolve } from "node:path";
import { Command, Option } from "commander";
import { wholeNumber } from "../../cli/options.ts";
import { commitAll, editableCopy, startDev } from "./edits.ts";
import { repositoryWithHistory } from "./history.ts";
import {
  BIN,
  inTurn,
  type Measurement,
  printHeading,
  row,
  scratchFolder,
  servedBuildOf,
  timeFirstAnswer,
  timeRun,
} from "./measure.ts";
import { emptySdkServer, loadSkillsServer, skillmdsLint, timeStockAstro } from "./peers.ts";

interface Flags {
  small: string;
  large?: string;
  runs: number;
  only?: string[];
}

const QUERY = "turn a spreadsheet of sales into a chart";
const SEARCH = { method: "tools/call", params: { name: "search_skills", arguments: { query: QUERY } } };

const run = (...args: string[]) => timeRun({ args: [BIN, ...args], exitCodes: args[0] === "lint" ? [0, 1] : [0] });
const lint = (skills: string) => run("lint", skills, "--format", "json");
const build = (skills: string, ...flags: string[]) => run("build", skills, "--out", scratchFolder(), ...flags);
const serve = (source: string, cache?: string) => timeFirstAnswer({ args: [BIN, "serve", source], cache }, SEARCH);

async function warmed(source: string): Promise<() => Promise<Measurement>> {
  const cache = scratchFolder();
  await serve(source, cache);
  return () => serve(source, cache);
}

const parts: Record<string, (flags: Flags) => Promise<void>> = {
  async lint({ small, runs }) {
    const peer = skillmdsLint(small);
    const { ours, theirs } = await inTurn(runs, { ours: () => lint(small), theirs: () => timeRun(peer) });
    row("`lint`, small, no cache", ours, "skillmds 1.3.3", theirs);
  },

  async relint({ small, runs }) {
    const { folder, edit } = editableCopy(small);
    commitAll(folder);
    const peer = skillmdsLint(folder);
    const afterEdit = (...flags: string[]) => {
      const cache = scratchFolder();
      return () => {
        edit();
        return timeRun({ args: [BIN, "lint", folder, "--format", "json", ...flags], cache, exitCodes: [0, 1] });
      };
    };
    const contestants = { whole: afterEdit(), change: afterEdit("--base", "HEAD"), theirs: () => timeRun(peer) };
    // Fills the caches.
    await inTurn(1, contestants);
    const { whole, change, theirs } = await inTurn(runs, contestants);
    row("`lint` after one edit, small", whole, "skillmds 1.3.3", theirs);
    row("`lint --base` after one edit, small", change, "skillmds 1.3.3", theirs);
  },

  async start({ small, runs }) {
    const peer = loadSkillsServer(small);
    const contestants = { warm: await warmed(small), cold: () => serve(small), theirs: () => timeFirstAnswer(peer) };
    const { warm, cold, theirs } = await inTurn(runs, contestants);
    row("First search, small folder, warm cache", warm, "SDK `loadSkills`", theirs);
    row("First search, small folder, no cache", cold, "SDK `loadSkills`", theirs);
  },

  async manifest({ large, runs }) {
    if (!large) return;
    const { url, host } = await servedBuildOf(large);
    const warm = await warmed(url);
    const peer = emptySdkServer();
    const { ours, theirs } = await inTurn(runs, { ours: warm, theirs: () => timeFirstAnswer(peer) });
    host.close();
    row("First search, large manifest, warm cache", ours, "empty SDK server", theirs);
  },

  async build({ small, runs }) {
    const contestants = { ours: () => build(small), theirs: () => timeStockAstro(small) };
    const { ours, theirs } = await inTurn(Math.min(runs, 3), contestants);
    row("`build`, small", ours, "stock Astro and Pagefind", theirs);
  },

  async search({ small, runs }) {
    const { folder, edit } = editableCopy(small);
    const search = (cache?: string) => timeRun({ args: [BIN, "search", QUERY, "--from", folder], cache });
    const cache = scratchFolder();
    await search(cache);
    const { warm, cold } = await inTurn(runs, {
      warm() {
        edit();
        return search(cache);
      },
      cold: () => search(),
    });
    row("`search` after one edit, small", warm, "a cold search", cold);
  },

  async rebuild({ small, runs }) {
    const { folder, edit } = editableCopy(small);
    const [out, cache] = [scratchFolder(), scratchFolder()];
    const rebuild = () => timeRun({ args: [BIN, "build", folder, "--out", out], cache });
    await rebuild();
    const { warm, cold } = await inTurn(Math.min(runs, 3), {
      warm() {
        edit();
        return rebuild();
      },
      cold: () => build(folder),
    });
    row("`build` after one edit, small", warm, "a cold build", cold);
  },

  async dev({ small, runs }) {
    const { timeEdit, stop } = await startDev(editableCopy(small));
    const { ours } = await inTurn(runs, { ours: timeEdit }).finally(stop);
    row("`dev`, from saving to the new page, small", ours);
  },

  async history({ small, runs }) {
    const repository = repositoryWithHistory(small);
    const { past, present, log } = await inTurn(runs, {
      past: () => run("list", repository, "--history", "all"),
      present: () => run("list", repository),
      log: () => timeRun({ command: "git", args: ["log", "--raw"], cwd: repository }),
    });
    const added = { ...past, seconds: past.seconds - present.seconds };
    row("What `--history all` adds to `list`, 5,000 releases, no cache", added, "`git log --raw`", log);
  },

  async scale({ small, large }) {
    if (!large) return;
    const commands = {
      lint,
      list: (skills: string) => run("list", skills),
      search: (skills: string) => run("search", QUERY, "--from", skills),
      serve: (skills: string) => serve(skills),
      "build --no-site": (skills: string) => build(skills, "--no-site"),
      build,
    };
    for (const [name, measure] of Object.entries(commands)) {
      const { few, many } = await inTurn(1, { few: () => measure(small), many: () => measure(large) });
      row(`\`${name}\`, large, no cache`, many, "small", few);
    }
  },
};

export const speedBenchmark = new Command("speed")
  .description("time the built command and its peers in turn")
  .requiredOption("--small <dir>", "a folder of 1,000 skills", (path) => resolve(path))
  .option("--large <dir>", "a folder of 10,000", (path) => resolve(path))
  .option("--runs <count>", "how many runs to take the median of", wholeNumber, 7)
  .addOption(new Option("--only <part...>", "run just these").choices(Object.keys(parts)))
  .action(async (flags: Flags) => {
    printHeading();
    for (const [name, measure] of Object.entries(parts)) {
      if (flags.only?.includes(name) ?? true) await measure(flags);
    }
  });
