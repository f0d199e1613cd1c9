import type { Skill } from "../../../schema/manifest.ts";
import { joinPath } from "../../base/paths.ts";
import { excerpt, positionAt } from "../../base/text.ts";
import type { EvalResult, EvalResults } from "../../lint/change.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { applyConfig } from "../../model/apply-config.ts";
import { Catalog } from "../../model/catalog.ts";
import { evalsFileOf } from "../../model/evals-file.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import { parseEvals } from "../../read/evals.ts";
import { suggestSkills } from "../../search/prompt/suggest.ts";
import { rankHits } from "../../search/ranking/hits.ts";
import { DEFAULT_LIMIT, MAX_LIMIT, rankSkills } from "../../search/search.ts";
import { openIndex } from "../../sources/open-index.ts";
import { openTree } from "../../sources/tree/open-tree.ts";
import { editedAmong, isEdited, type Pair } from "./pairs.ts";
import { positionOfField, readText } from "./positions.ts";

const MAX_QUOTE = 100;

export async function runEvals(pairs: readonly Pair[], before: LintResult, after: LintResult): Promise<EvalResults> {
  const outcome: EvalResults = { evalResults: [], evalProblems: [], pageSize: DEFAULT_LIMIT };
  if (!pairs.some(isEdited)) return outcome;
  let ranker: Awaited<ReturnType<typeof rankerOf>> | undefined;
  for (const pair of pairs) {
    const evals = await evalsOf(after, pair.after);
    if (!evals || !pair.after) continue;
    if (isEdited(pair))
      outcome.evalProblems.push(...evals.problems.map((problem) => ({ file: evals.file, ...problem })));
    const earlier = isEdited(pair) ? await evalsOf(before, pair.before) : evals;
    const known = new Set(earlier?.prompts.map(({ text }) => text));
    for (const { text, shouldFind, offset } of evals.prompts) {
      ranker ??= await rankerOf(pairs, before, after);
      if (!ranker.served.get(pair.after.id)) break;
      const prompt = { quoted: quote(text), shouldFind, isNew: !known.has(text) };
      const promptAt = { file: evals.file, ...positionAt(evals.text, offset) };
      outcome.evalResults.push({
        id: pair.after.id,
        ...prompt,
        promptAt,
        ...(await ranker.compare(text, pair.after.id, pair)),
        suggestion: await ranker.compareSuggestions(text, pair.after.id),
      });
    }
  }
  return outcome;
}

/** An example would always find the skill that it is indexed for, so each is tested against an index that lacks it. */
async function rankerOf(pairs: readonly Pair[], past: LintResult, linted: LintResult) {
  const catalogs = { before: await catalogOf(past), after: await catalogOf(linted) };
  const presentIds = new Map(pairs.map(({ before, after }) => [before?.id, after?.id]));
  const edits = new Map(editedAmong(pairs).map((pair) => [pair.after.id, pair]));

  async function compare(prompt: string, id: string, pair: Pair) {
    const rank = (catalog: Catalog, skill?: Skill) =>
      rankSkills(catalog, prompt, MAX_LIMIT, { withoutExampleOf: skill?.id });
    const old = (await rank(catalogs.before, pair.before)).map((hit) => presentIds.get(hit.id));
    const present = (await rank(catalogs.after, pair.after)).map((hit) => hit.id);
    const [rankBefore, rankAfter] = [old, present].map((ids) => ids.indexOf(id) + 1 || undefined);
    const ahead = present.slice(0, rankAfter ? rankAfter - 1 : DEFAULT_LIMIT);
    const overtakers = ahead.filter((other) => !old.slice(0, rankBefore).includes(other));
    // Any edit shifts every score a little. A swap between two skills that nobody edited is not held against it.
    const suspects = rankBefore === rankAfter ? [] : [...overtakers, id].flatMap((id) => edits.get(id) ?? []);
    const cause = suspects.find(({ before, after }) => before?.description !== after.description) ?? suspects[0];
    const causeAt = cause && (await positionOfField(linted, cause.after, "description"));
    const isNewlyFirst = rankAfter === 1 && rankBefore !== 1;
    const takesOver = isNewlyFirst && !(await rankHits(catalogs.after, prompt, DEFAULT_LIMIT)).isWeak;
    return { takesOver, rankBefore, rankAfter, ahead, overtakers, causeAt };
  }

  /** Only a skill's own edit is held to this, since any edit moves a borderline prompt a little. */
  async function compareSuggestions(prompt: string, id: string): Promise<EvalResult["suggestion"]> {
    const edited = edits.get(id);
    if (!edited) return undefined;
    // A skill that is manual-only or deprecated is not meant to come up.
    const { manualOnly, deprecated } = catalogs.after.get(id) ?? {};
    if (manualOnly || deprecated) return undefined;
    const old = await suggestSkills(catalogs.before, prompt, { withoutExampleOf: edited.before?.id });
    const present = await suggestSkills(catalogs.after, prompt, { withoutExampleOf: id });
    const position = present.findIndex(({ skill }) => skill.id === id);
    const [was, is] = [old.some(({ skill }) => skill.id === edited.before?.id), position >= 0];
    // To come up behind the skill that already answers a prompt does no harm.
    if (position > 0 && old.length > 0) return undefined;
    if (was === is && edited.before) return undefined;
    return {
      change: is ? "gained" : was ? "lost" : "never",
      at: await positionOfField(linted, edited.after, "description"),
    };
  }
  return { served: catalogs.after, compare, compareSuggestions };
}

/** The catalog as a server would open it, less additional sources: the gate stays offline. */
async function catalogOf({ tree, config }: LintResult): Promise<Catalog> {
  const source = await openTree(tree, {}, { location: "." }, {});
  return new Catalog({ ...source, manifest: applyConfig(source.manifest, config) }, openIndex);
}

async function evalsOf(linted: LintResult, skill?: Skill) {
  const file = skill && evalsFileOf(skill);
  if (!file) return undefined;
  const text = await readText(linted, file);
  return { file: joinPath(skill.path, file.path), text, ...parseEvals(text) };
}

/** Secrets go first, since half of one would no longer be recognised. */
function quote(prompt: string): string {
  return `"${excerpt(withoutSecrets(prompt), MAX_QUOTE)}"`;
}
