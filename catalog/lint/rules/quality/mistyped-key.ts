import { distance } from "fastest-levenshtein";
import type { Problem } from "../../../model/finding.ts";
import { withFiles, withKeys } from "../../../read/lint-rules/examples.ts";
import type { OpenFile } from "../../../read/open-file.ts";
import type { YamlBlock } from "../../../read/yaml/block.ts";
import { frontmatterOf, positionOfKey } from "../../frontmatter/keys.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";
import { HOST_KEYS } from "../portability/host-key.ts";

const CATALOG_KEYS = ["version", "tags", "author", "category", "license", "repository"];
const SIDECAR_KEYS = ["name", "description", "files", "metadata", ...CATALOG_KEYS];
const FRONTMATTER_KEYS = [
  ...["name", "description", "compatibility", "metadata", "allowed-tools"],
  ...CATALOG_KEYS,
  ...HOST_KEYS.keys(),
];
/** Words in their own right that happen to lie one slip from a key. */
const OTHER_WORDS = /^(authors|versions|agents|models?|modes?|path|content|contexts|colou?rs|icons|names|books|tabs)$/;
const MIN_WITH_TWO_SLIPS = 11;

export const mistypedKey = defineRule("skill", {
  id: "quality/mistyped-key",
  severity: "warning",
  summary: "A key looks like a slip for one that agents or the catalog read.",
  explanation:
    "Unknown keys are ignored in silence, so `alowed-tools` restricts nothing. A key is reported when it differs " +
    "from a known one by a letter or two, by case, or by `_` for `-`, and the known one is absent.",
  examples: () => ({
    fires: [
      withKeys("alowed-tools: Read"),
      withKeys("disable_model_invocation: true"),
      withKeys("metadata:", '  verison: "1.0"'),
      withFiles({ "skill.yaml": "Tags: [sea]\n" }),
    ],
    passes: [withKeys("triggers: [tide]", "mode: quick", "tools: Read", "when_to_use: At sea", "date: today")],
  }),
  *check(skill) {
    const yaml = frontmatterOf(skill);
    if (yaml) yield* slipsIn(skill.entry, yaml, FRONTMATTER_KEYS);
    if (yaml) yield* slipsIn(skill.entry, yaml, CATALOG_KEYS, "metadata");
    if (skill.sidecar) yield* slipsIn(skill.sidecar.file, skill.sidecar.yaml, SIDECAR_KEYS);
  },
});

function* slipsIn(file: OpenFile, yaml: YamlBlock, known: string[], parent?: string): Generator<Problem> {
  const mapping = parent ? yaml.data[parent] : yaml.data;
  if (typeof mapping !== "object" || mapping === null) return;
  for (const key of Object.keys(mapping)) {
    if (known.includes(key) || OTHER_WORDS.test(key)) continue;
    const meant = known.find((candidate) => !Object.hasOwn(mapping, candidate) && isSlipFor(key, candidate));
    if (!meant) continue;
    yield {
      ...positionOfKey(file, yaml, parent ? [parent, key] : [key], "key"),
      cause: key,
      message: `The key ${quote(key)} is ignored, and looks like a slip for "${meant}".`,
      hint: /[^\S ]/.test(key) ? "Replace the no-break spaces around it with plain ones." : `Write ${meant}.`,
    };
  }
}

function isSlipFor(key: string, known: string): boolean {
  if (Math.abs(key.length - known.length) > 3) return false;
  const [typed, meant] = [key, known].map((word) => word.toLowerCase().replace(/[-_\s]/g, "")) as [string, string];
  const edits = distance(typed, meant);
  if (edits !== 2) return edits < 2;
  const isSwap = [...typed].sort().join() === [...meant].sort().join();
  return isSwap || meant.length >= MIN_WITH_TWO_SLIPS;
}
