import { join } from "node:path";
import { isSeq, parseAllDocuments } from "yaml";
import { addLine, decodedTextAt, kept, type Step, textAt } from "../edits.ts";
import { PULL_REQUEST_TEMPLATE } from "../templates.ts";
import { gitlabPipeline } from "../workflows/gitlab.ts";
import { type Host, OTHER_SITE_ADVICE } from "./host.ts";

export const MAIN_PIPELINE = ".gitlab-ci.yml";
const OUR_PIPELINE = ".gitlab/skills.gitlab-ci.yml";

export const gitlab: Host = {
  packedCopy: ".gitlab/skillquay.tgz",
  ciFiles: (repository) => [OUR_PIPELINE, MAIN_PIPELINE].map((path) => join(repository, path)),
  async addFiles(setup) {
    const { repository, followsOthers, add } = setup;
    const main = join(repository, MAIN_PIPELINE);
    const templates = join(repository, ".gitlab/merge_request_templates");
    const hasOtherSite = /^\s*pages:/m.test(textAt(main));
    const text = gitlabPipeline(setup, { ...stagesIn(main), ...(hasOtherSite && { deploy: undefined }) });
    const pipeline = await add(join(repository, OUR_PIPELINE), text);
    const schedule = followsOthers
      ? "To follow additional sources, add a daily schedule under Build > Pipeline schedules."
      : undefined;
    return [
      pipeline.outcome === "created" ? { ...pipeline, advice: hasOtherSite ? OTHER_SITE_ADVICE : schedule } : pipeline,
      ...(pipeline.outcome === "skipped" ? [] : [include(main)]),
      kept(templates, (name) => /^default\.md$/i.test(name)) ??
        (await add(join(templates, "Default.md"), PULL_REQUEST_TEMPLATE)),
    ];
  },
  settingsAdvice: "On GitLab, switch on Settings > Merge requests > Pipelines must succeed.",
};

/** GitLab refuses a whole pipeline if one job names a stage that it lacks. */
function stagesIn(path: string): { lint: string; deploy: string } {
  // A header with the pipeline's inputs may come first. Jobs in .pre or .post alone start no pipeline.
  const document = parseAllDocuments(decodedTextAt(path)).at(-1);
  const stages = document?.get("stages");
  const all: string[] = document && isSeq(stages) ? stages.toJS(document).flat() : [];
  const names = all.filter((name) => name !== ".pre" && name !== ".post");
  const pick = (usual: string, other = usual) => (names.includes(usual) ? usual : other);
  return { lint: pick("test", names[0]), deploy: pick("deploy", names.at(-1)) };
}

/** A pipeline of the team's is theirs to change: our job starts merge request pipelines, which their jobs may not join. */
function include(path: string): Step {
  const text = decodedTextAt(path);
  const isBlank = text.replace(/#.*/g, "").trim() === "";
  if (isBlank) return addLine(path, `include: [{ local: ${OUR_PIPELINE} }]`);
  const advice =
    `Add "- local: ${OUR_PIPELINE}" under "include:" in ${MAIN_PIPELINE}. ` +
    "The gate runs in merge request pipelines, so see that your own jobs run in those too.";
  return { path, outcome: "kept", advice: text.includes(OUR_PIPELINE) ? undefined : advice };
}
