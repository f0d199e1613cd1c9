import { compareText } from "../../catalog/base/text.ts";
import { Catalog } from "../../catalog/model/catalog.ts";
import { buildIndex } from "../../catalog/search/build-index.ts";
import { SearchIndex } from "../../catalog/search-index/search-index.ts";

/** A catalog with a real index and no files. Each skill is `{ id, description, body, ... }`. */
export function catalogInMemory(given, manifest = {}) {
  const skills = given
    .map((skill) => ({ description: "", body: "", tags: [], files: [], ...skill }))
    .sort((a, b) => compareText(a.id, b.id));
  const snapshot = { manifest: { skills, featured: [], packs: [], unavailable: [], sources: [], ...manifest } };
  return new Catalog(snapshot, async () => new SearchIndex(await buildIndex(skills)));
}

const skill = (id, description, body, more) => ({ id, description, body, ...more });

/** What a small team might keep. */
export const TEAM_SKILLS = [
  skill(
    "rotate-keys",
    "Rotate API keys and other secrets without downtime. Use when a credential has leaked or is about to expire.",
    "Issue the new key in Vault. Deploy it beside the old one, watch for errors, then revoke the old key.",
    { category: "Security", tags: ["secrets", "on-call"], author: "Équipe Sécurité" },
  ),
  skill(
    "audit-dependencies",
    "Find vulnerable packages in a lock file and plan their upgrades. Use for a CVE or a security advisory.",
    "Run the audit. Sort the advisories by severity, and upgrade one package in each pull request.",
    { category: "Security", author: "Platform" },
  ),
  skill(
    "kubernetes-deploy",
    "Deploy a service to Kubernetes with Helm. Use to release, promote or scale a service.",
    "Render the chart, apply it to the staging cluster, and wait until every pod is ready.",
    { category: "Operations", tags: ["on-call"], author: "Platform" },
  ),
  skill(
    "kubernetes-debug",
    "Work out why a Kubernetes pod is crashing, pending or slow.",
    "Describe the pod and read its events in the cluster. CrashLoopBackOff usually means a failed probe or too little memory.",
    { category: "Operations", tags: ["on-call"], author: "Platform" },
  ),
  skill(
    "database-migration",
    "Change a PostgreSQL schema safely: add a column, backfill it, build an index.",
    "Write the migration so that it takes no long lock.\n\n```sql\nCREATE INDEX CONCURRENTLY ON orders (placed_at);\n```",
  ),
  skill(
    "review",
    "Look over a design document before it is built.",
    "Ask what problem it solves, what else was considered and how it could fail.",
  ),
  skill(
    "review-pull-request",
    "Review a pull request: review its tests first, then review the change, and leave review comments.",
    "A good review is kind and specific. Review the tests. Review the names. Finish the review within a day.",
  ),
  skill("csharp-tests", "Write unit tests for C# with xUnit.", "Put each test in a class named after its subject."),
  skill("native-tests", "Write unit tests for C++ with Catch2.", "Put each test in a file named after its subject."),
  skill("firmware-tests", "Write unit tests for C with Unity.", "Put each test in a file named after its board."),
  skill(
    "resume-screening",
    "Read a résumé against a job's needs, for the Zürich office.",
    "Note evidence, not guesses.",
  ),
  skill("fapiao", "根据订单数据生成增值税发票并发送给客户。", "先核对税号,再开具发票。"),
  skill("gijiroku", "会議の録音から議事録を作成してチームに共有します。", "決定事項を最初に書きます。"),
  skill("wipe-staging", "Delete all data in the staging environment.", "Announce it first.", { manualOnly: true }),
  skill("ftp-upload", "Upload a site by FTP.", "Connect and copy.", { deprecated: { successor: "kubernetes-deploy" } }),
];
