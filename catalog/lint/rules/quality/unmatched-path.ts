import { didYouMean } from "../../../base/did-you-mean.ts";
import { matcherOf } from "../../../base/ignore-patterns.ts";
import { cleanPath, isWithin } from "../../../base/paths.ts";
import { defaultScope } from "../../../model/scope.ts";
import { withConfig } from "../../../read/lint-rules/examples.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

const waiverFor = (path: string) => `waivers:\n  - { rule: quality/broken-link, path: "${path}", reason: Generated }`;

export const unmatchedPath = defineRule("source", {
  id: "quality/unmatched-path",
  severity: "warning",
  summary: "An entry of `paths` or `shared`, or a waiver's `path`, matches nothing.",
  explanation:
    "A mistyped entry of `paths` leaves a whole folder of skills out. Its entries are folders, not patterns. A " +
    "waiver's `path` is a pattern, as in `.gitignore`.",
  examples: () => ({
    fires: ["paths: [tides, skils]", "shared: [comon]", waiverFor("knots/")].map(withConfig),
    passes: ["paths: [./tides/]", waiverFor("tides/*.md")].map(withConfig),
  }),
  *check({ config, inConfig, published, reading }) {
    const folders = (["paths", "shared"] as const).flatMap((key) =>
      (config[key] ?? []).map((path, index) => ({ key, path, index })),
    );
    for (const { key, path, index } of folders) {
      if (published.resolve(cleanPath(path)) !== undefined) continue;
      yield {
        ...inConfig([key, index]),
        message: `"${key}" names ${quote(path)}, but there is no such folder, or it is empty, ignored or excluded.`,
        hint: didYouMean(path, published.folders()) ?? "Name a folder, without wildcards, or remove the entry.",
      };
    }
    if (config.waivers.length === 0) return;
    const { links, unsafeFiles, submodules } = published;
    const files = [...published.files.keys(), ...links.keys(), ...unsafeFiles.keys(), ...submodules];
    const archives = reading.skills.map(({ path }) => path).filter((path) => published.files.has(path));
    const scopes = config.sources.map(({ scope, source }) => scope ?? defaultScope(source));
    // A waiver of a release rule may be for a skill that the change deletes.
    for (const [index, { rule, path }] of config.waivers.entries()) {
      const isInArchive = archives.some((archive) => isWithin(cleanPath(path), archive));
      const isInSource = scopes.some((scope) => isWithin(cleanPath(path), scope));
      if (rule.startsWith("release/") || isInArchive || isInSource || files.some(matcherOf([path]))) continue;
      yield {
        ...inConfig(["waivers", index, "path"]),
        message: `This waiver's path, ${quote(path)}, matches no file.`,
        hint: "Write it as in .gitignore, from the folder of the config, or remove the waiver.",
      };
    }
  },
});
