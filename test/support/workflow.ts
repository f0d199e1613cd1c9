import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { folderOf, tempFolder } from "./files.ts";

// As much of GitHub's runner as our workflows need: expressions, conditions, outputs and real bash.

export const readYaml = (...path) => parse(readFileSync(join(...path), "utf8"));

const EXPRESSION = /\$\{\{(.*?)\}\}/g;

/** The operators that we use mean the same in JavaScript. A missing property is empty. */
function evaluate(expression, context) {
  const lookUp = (path) => JSON.stringify(path.split(".").reduce((value, key) => value?.[key], context) ?? "");
  const code = expression.replace(/\b(github|vars|inputs|steps|needs|runner)(\.[\w-]+)+/g, lookUp);
  const format = (template, value) => template.replace("{0}", value);
  return new Function("format", "cancelled", `return ${code}`)(format, () => false);
}

export function interpolate(fields, context) {
  const filled = (value) => String(value).replace(EXPRESSION, (_, expression) => evaluate(expression, context));
  return Object.fromEntries(Object.entries(fields ?? {}).map(([key, value]) => [key, filled(value)]));
}

function shouldRun({ if: condition = "true" }, context, failed) {
  return (!failed || condition.includes("cancelled()")) && evaluate(condition.replace(EXPRESSION, "$1"), context);
}

/** `use(action, inputs)` stands in for a `uses` step, and gives its `{ outputs, failed }`. */
export async function runSteps(steps, { context, use, ...shell }) {
  const run = { failed: false, log: "", context: { ...context, steps: {} } };
  for (const step of steps) {
    if (!shouldRun(step, run.context, run.failed)) continue;
    const result = step.uses
      ? await use(step.uses.split("@")[0], interpolate(step.with, run.context))
      : await runScript(step.run, shell.cwd, { ...shell.env, ...interpolate(step.env, run.context) });
    run.context.steps[step.id] = result;
    run.failed ||= result?.failed ?? false;
    run.log += result?.log ?? "";
  }
  return run;
}

/** Gives the names of the jobs that ran, and whether the run ends red. */
export async function runWorkflow({ jobs, env }, options) {
  const run = { ran: [], failed: false, log: "" };
  const needs = {};
  for (const [name, job] of Object.entries(jobs)) {
    const context = { ...options.context, needs };
    if (!shouldRun(job, context, job.needs && needs[job.needs]?.failed !== false)) continue;
    const result = await runSteps(job.steps, { ...options, context, env: { ...options.env, ...env } });
    needs[name] = { failed: result.failed, outputs: interpolate(job.outputs, result.context) };
    run.ran.push(name);
    run.failed ||= result.failed;
    run.log += result.log;
  }
  return run;
}

function runScript(script, cwd, env) {
  const GITHUB_OUTPUT = join(folderOf({ output: "" }), "output");
  const options = { cwd, env: { ...process.env, ...env, GITHUB_OUTPUT, RUNNER_TEMP: tempFolder() } };
  return new Promise((resolve) => {
    execFile("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", script], options, (error, stdout, stderr) => {
      const lines = [...readFileSync(GITHUB_OUTPUT, "utf8").matchAll(/^(\w+)=(.*)$/gm)];
      const outputs = Object.fromEntries(lines.map(([, name, value]) => [name, value]));
      resolve({ failed: error !== null, outputs, log: stdout + stderr });
    });
  });
}
