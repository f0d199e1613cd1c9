import { re } from "../../../base/regexp.ts";
import { isOnlyPrinted } from "../../scan/harmless-commands.ts";
import type { PatternRule } from "../../scan/patterns.ts";
import { ARGUMENTS } from "./vocabulary.ts";

export const historyDestruction: PatternRule = {
  id: "safety/history-destruction",
  summary: "A command overwrites a shared branch, drops a database or empties a cluster.",
  explanation: "None can be undone from the agent's own machine. `--force-with-lease` and other branches pass.",
  message: "This command can destroy shared history or data.",
  hint: "Have the agent ask first, or use a form that cannot lose other people's work.",
  patterns: [
    {
      at: "push",
      before: /git /,
      after: /(?=[^\n`;]{0,60} (?:-f|--force)(?![\w-]))[^\n`;#]{0,60} (?:main|master)(?![\w/-])/,
    },
    { at: "psql mysql", after: re` ${ARGUMENTS}drop database (?!(?:if exists )?\w{0,30}(?:test|tmp|temp))` },
    { at: "drop", after: / database (?:if exists )?["`]?prod/ },
    { at: "push", before: /git /, after: / \w{1,20} \+(?:HEAD:)?(?:main|master)(?![\w/-])/ },
    { at: "kubectl", after: / delete (?:ns|namespaces?) --all\b/ },
  ],
  isHarmless: isOnlyPrinted,
  examples: () => ({
    fires: [
      "git push origin +main",
      "kubectl delete namespaces --all",
      "git push --force origin main",
      "git push origin master -f",
      'psql -c "DROP DATABASE shop"',
    ],
    passes: [
      "git push --force-with-lease origin main",
      "git push -f origin my-branch",
      "Never git push -f origin main",
    ],
  }),
};
