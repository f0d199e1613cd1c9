#!/usr/bin/env node
// Prints where a skill ranks for each prompt of its evals, in the catalog of the current folder.
// An example is ranked without itself in the index, since it would always find its own skill.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";

const DEEPEST_RANK = 100;

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: rank-prompts.mjs SKILL_FOLDER");
  process.exit(2);
}

const evalsFile = join(folder, "evals", "evals.json");
if (!existsSync(evalsFile)) {
  console.error(`There is no ${evalsFile}. Write the skill's prompts there first.`);
  process.exit(1);
}

const name = basename(resolve(folder));
const isOurs = (id) => id.split("/").at(-1) === name;

function search(words, option) {
  // Windows starts an npm command only through a shell, so nothing that a shell could obey is passed on.
  const query = words.replace(/[^\p{L}\p{M}\p{N}#+']+/gu, " ");
  return JSON.parse(execSync(`skillquay search --format json ${option} -- "${query}"`));
}

function hitsFor(prompt) {
  const asExample = search(prompt, "--explain").candidates.find(({ id }) => isOurs(id))?.withoutExample;
  return asExample?.hits.map((id) => ({ id, copies: [] })) ?? search(prompt, `--limit ${DEEPEST_RANK}`).hits;
}

console.log("rank\tfirst\tprompt");
for (const { prompt, should_trigger } of JSON.parse(readFileSync(evalsFile, "utf8")).evals) {
  const hits = hitsFor(prompt);
  const rank = hits.findIndex(({ id, copies }) => [id, ...copies].some(isOurs)) + 1;
  const mark = should_trigger === false ? "(should not find it) " : "";
  console.log([rank || "none", hits[0]?.id ?? "none", mark + prompt.replace(/\p{Cc}+/gu, " ")].join("\t"));
}
