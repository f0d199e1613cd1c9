// Which additional sources a change affects, and how each side of them may be opened.

import { existsSync } from "node:fs";
import { isInside, pathFrom, realPath } from "../../base/disk-paths.ts";
import { attempt } from "../../base/errors.ts";
import { isUrl } from "../../base/repository-url.ts";
import { runGit } from "../../git/index.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { additionalSources, type ScopedSpec } from "../../sources/additional.ts";
import { findCheckout } from "../../tree/index.ts";
import type { Base } from "../change/base.ts";
import type { Target } from "../report.ts";

export interface SourcePair {
  before?: ScopedSpec;
  after?: ScopedSpec;
  /** Whether the config now takes something else from it. */
  isChanged: boolean;
  /** It is a folder of this repository or one of its submodules, so the change itself may edit it. */
  isInRepository?: boolean;
  /** Its `tokenEnv`, when that is not sent because the change could have chosen it. */
  unsentToken?: string;
}

export async function pairSources(
  { root, isNamed = false }: Target,
  base: Base,
  past: LintResult,
  present: LintResult,
) {
  const specsOf = ({ config }: LintResult) => additionalSources({ config, folder: root, isNamed }, [], {});
  // A change may be the one that fixes the list.
  const old = attempt(() => specsOf(past)) ?? [];
  const fresh = specsOf(present);
  const pairs: SourcePair[] = [];
  for (const [index, after] of fresh.entries()) {
    const before = old.find(({ scope }) => scope === after.scope);
    const { tokenEnv } = present.config.sources[index] ?? {};
    // The base must already send this variable to this very address.
    const isTokenTrusted = old.some(
      ({ location }, at) => location === after.location && past.config.sources[at]?.tokenEnv === tokenEnv,
    );
    pairs.push({
      before: before && (await asAtBase(before, base)),
      after: isTokenTrusted ? after : { ...after, token: undefined, tokenAdvice: undefined },
      isChanged: !before || selectionOf(before) !== selectionOf(after),
      isInRepository: isInRepository(after, base),
      unsentToken: isTokenTrusted ? undefined : tokenEnv,
    });
  }
  const gone = old.filter(({ scope }) => !fresh.some((spec) => spec.scope === scope));
  return [...pairs, ...gone.map((before): SourcePair => ({ before, isChanged: true }))];
}

function selectionOf({ location, ref, path, include, exclude, removed }: ScopedSpec): string {
  return JSON.stringify([location, ref, path, include, exclude, removed]);
}

function isInRepository({ location, ref }: ScopedSpec, { tip }: Base): boolean {
  return ref === undefined && !isUrl(location) && existsSync(location) && isInside(realPath(location), tip.repository);
}

/** On disk, a folder of this repository already has the change. */
async function asAtBase(spec: ScopedSpec, base: Base): Promise<ScopedSpec> {
  if (!isInRepository(spec, base)) return spec;
  const { repository } = base.tip;
  const checkout = findCheckout(realPath(spec.location)) ?? repository;
  if (checkout === repository) return { ...spec, ref: base.commit };
  const submodule = await runGit(repository, ["ls-tree", base.commit, "--", pathFrom(repository, checkout)]);
  return { ...spec, ref: /^160000 commit (\w+)/.exec(submodule)?.[1] };
}
