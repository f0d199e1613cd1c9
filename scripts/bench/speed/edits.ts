import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { SKILL_FILE } from "../../../schema/names.ts";
import { BIN, type Measurement, residentMegabytes, scratchFolder } from "./measure.ts";

/** Lets `dev` finish what follows an edit, so that the next one meets it idle. */
const REST_MS = 2000;

export interface EditableCopy {
  folder: string;
  /** The skill that is edited. Its folder must be named after it. */
  id: string;
  /** Adds a word to its instructions that they never had, and gives that word. */
  edit(): string;
}

export function editableCopy(skills: string): EditableCopy {
  const folder = scratchFolder();
  cpSync(skills, folder, { recursive: true });
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(SKILL_FILE));
  const path = paths.sort()[Math.floor(paths.length / 2)] ?? SKILL_FILE;
  let edits = 0;
  function edit(): string {
    const word = `edit${++edits}x`;
    appendFileSync(join(folder, path), `\nSee ${word}.\n`);
    return word;
  }
  return { folder, id: basename(dirname(path)), edit };
}

export function commitAll(cwd: string): void {
  const git = (...args: string[]) => execFileSync("git", args, { cwd });
  git("init", "--quiet");
  git("add", "--all");
  git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--quiet", "--message=Skills");
}

/** Starts `dev`. `timeEdit` saves an edit and then does what an open page does: it waits for the event and reloads. */
export async function startDev({ folder, id, edit }: EditableCopy) {
  const env = { ...process.env, SKILLQUAY_CACHE_DIR: scratchFolder() };
  const child = spawn(process.execPath, [BIN, "dev", folder, "--port", "0"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  let site: string | undefined;
  for await (const line of createInterface(child.stdout)) {
    site = /http:\S+/.exec(line)?.[0];
    if (site) break;
  }
  const pageText = async () => (await fetch(`${site}skills/${id}/`)).text();
  await pageText();
  const events = (await fetch(`${site}-/revisions`)).body?.getReader();

  async function timeEdit(): Promise<Measurement> {
    await setTimeout(REST_MS);
    const startedAt = performance.now();
    const word = edit();
    do await events?.read();
    while (!(await pageText()).includes(word));
    return { seconds: (performance.now() - startedAt) / 1000, megabytes: residentMegabytes(child.pid) };
  }
  async function stop(): Promise<void> {
    await events?.cancel();
    child.kill();
    await once(child, "close");
  }
  return { timeEdit, stop };
}
