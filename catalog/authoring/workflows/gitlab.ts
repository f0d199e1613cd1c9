import { installLines, variablesOf, type WorkflowSettings } from "./steps.ts";

const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** Without a stage to deploy in, the pipeline only lints. */
export function gitlabPipeline(settings: WorkflowSettings, stages: { lint: string; deploy?: string }): string {
  const onMain = `$CI_COMMIT_BRANCH == ${JSON.stringify(settings.branch)}`;
  return `.skills:
  image: node:24
  inherit:
    default: [tags]
  needs: []
  variables:
    GIT_DEPTH: "0" # for the merge base and past versions
${variablesOf(settings, "    ")}
  # Packed first, because npm cannot build a git package during a global install. npm 12 must be allowed a URL.
  before_script:
    - packed="$(mktemp -d)"
${installLines("    - ")}

# It runs on the main branch too, since GitLab shows a report only when it has that branch's to compare with.
skills-lint:
  extends: .skills
  stage: ${JSON.stringify(stages.lint)}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: ${quoted(onMain)}
  script:
    # The first is set only when the pipeline runs on the result of the merge.
    - base="\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-\${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}}"
    - skillquay lint "$CATALOG" --base "$base" --format gitlab > gl-code-quality-report.json || true
    - skillquay lint "$CATALOG" --base "$base" --format markdown > skills-report.md || true
    - skillquay lint "$CATALOG" --base "$base"
  artifacts:
    when: always
    expose_as: Skills report
    paths: [skills-report.md]
    reports:
      codequality: gl-code-quality-report.json
${stages.deploy === undefined ? "" : deployJobs(stages.deploy, onMain)}`;
}

function deployJobs(stage: string, onMain: string): string {
  const mayDeploy = `${onMain} && ($CI_PROJECT_VISIBILITY == "public" || $SKILLQUAY_DEPLOY_PRIVATE == "true")`;
  return `
# A Pages site can be public even when its project is private. Check who may see it, and then set the CI/CD variable
# SKILLQUAY_DEPLOY_PRIVATE to true.
skills-deploy:
  extends: .skills
  stage: ${JSON.stringify(stage)}
  resource_group: pages
  rules: &may-deploy
    - if: ${quoted(mayDeploy)}
  # With a withheld skill, build writes the rest and exits 1. The rest is deployed, so that no withdrawal waits on
  # another skill. A build that fails writes no manifest, and nothing is deployed.
  script:
    - rm -rf _site skills-withheld
    - skillquay build "$CATALOG" --out _site --url "$CI_PAGES_URL" || touch skills-withheld
    - test -f _site/manifest.json
  pages:
    publish: _site
  artifacts:
    paths: [_site, skills-withheld]
    expire_in: 1 hour # an old build holds releases that have since been withdrawn

# GitLab deploys only from a job that succeeds, so this one turns the pipeline red.
skills-withheld:
  image: node:24
  inherit:
    default: [tags]
  stage: ${JSON.stringify(stage)}
  needs: [skills-deploy]
  rules: *may-deploy
  variables:
    GIT_STRATEGY: empty
  script:
    - test ! -f skills-withheld
`;
}
