// Asks the rules about each release of a catalog, and about the other skills whose files it includes.

import type { Finding } from "../../../schema/finding.ts";
import type { Inclusion, Skill } from "../../../schema/manifest.ts";
import { indexBy, nonEmpty } from "../../base/collections.ts";
import { digestOfFiles } from "../../base/digest.ts";
import { joinPath } from "../../base/paths.ts";
import { findingOf } from "../finding.ts";
import { type AnyRelease, storedReleasesOf, withoutSharedFiles } from "../shared-files.ts";
import type { Hidden, PublishRules } from "./published.ts";
import { type SkillRef, skillRefOf } from "./withdrawals.ts";

export class ReleaseChecks {
  readonly #rules: PublishRules;
  readonly #skillsAt: (paths: string[]) => SkillRef[];
  /** The same bytes are the same release, whichever skill has them. */
  readonly #withdrawnByDigest = new Map<string, Hidden>();

  constructor(skills: readonly Skill[], rules: PublishRules) {
    const candidates = rules.settings.withdrawals.length > 0 ? skills : [];
    this.#rules = rules;
    this.#skillsAt = indexBy(candidates.map(skillRefOf), ({ paths }) => paths);
    for (const skill of candidates) {
      for (const release of storedReleasesOf(skill)) {
        // A digest may be that of the release before or after its hidden files were taken out.
        const hidden =
          this.#ask(skill, release, release) ?? this.#ask(skill, release, this.withoutHiddenFiles(skill, release));
        if (hidden?.cause === "withdrawn") this.#withdrawnByDigest.set(release.digest, hidden);
      }
    }
  }

  whyHidden(skill: Skill, release: AnyRelease): Hidden | undefined {
    const ownerOfEntry = release.includes?.find(({ files }) => files.includes(release.entry));
    return (
      this.#withdrawnByDigest.get(release.digest) ??
      (release.findings && this.#ask(skill, release, release)) ??
      (ownerOfEntry && this.#whyIncludedIsHidden(ownerOfEntry, release !== skill))
    );
  }

  withoutHiddenFiles<Any extends AnyRelease>(skill: Skill, release: Any): Any {
    const hidden = (release.includes ?? []).flatMap((included) => {
      const why = this.#whyIncludedIsHidden(included, release !== skill);
      return why ? { ...included, why } : [];
    });
    if (hidden.length === 0) return release;
    const gone = new Set(hidden.flatMap(({ files }) => files));
    const goneInSource = new Set([
      ...[...gone].map((path) => joinPath(release.path, path)),
      ...hidden.flatMap(({ shared = [] }) => shared),
    ]);
    const shared = withoutSharedFiles(release.shared ?? [], goneInSource);
    const includes = release.includes
      ?.map((included) => ({ ...included, shared: included.shared?.filter((path) => !goneInSource.has(path)) }))
      .filter((included) => included.shared?.length || included.files.some((path) => !gone.has(path)));
    const files = release.files.filter(({ path }) => !gone.has(path));
    return {
      ...release,
      files,
      digest: digestOfFiles(files),
      shared: nonEmpty(shared),
      includes,
      findings: [
        ...(release.findings ?? []).filter(({ file }) => !goneInSource.has(file)),
        ...hidden.map(({ name, why }) => leftOutFinding(release, name, why)),
      ],
      archive: undefined,
    };
  }

  #ask(skill: Skill, release: AnyRelease, content: AnyRelease): Hidden | undefined {
    return this.#rules.whyReleaseIsHidden({ ...content, ...skillRefOf(skill), isPast: release !== skill });
  }

  #whyIncludedIsHidden(included: Inclusion & { findings?: Finding[] }, isPast: boolean) {
    const { name, path, version, digest, findings } = included;
    // A key may name it by a folder that it has moved to since.
    const paths = [path, ...this.#skillsAt([path]).flatMap((skill) => skill.paths)];
    return (
      this.#withdrawnByDigest.get(digest) ??
      this.#rules.whyReleaseIsHidden({ ids: [name], paths, isPast, version, digest, findings })
    );
  }
}

function leftOutFinding({ path, entry }: AnyRelease, name: string, { cause }: Hidden): Finding {
  return findingOf(
    { id: "quality/left-out", severity: "warning" },
    {
      file: joinPath(path, entry),
      message: `The files of ${name} are left out of this skill, since ${name} is ${cause}.`,
      hint: `Publish another release of ${name}, or take it out of this skill.`,
      omission: `the files of ${name} are left out, since ${name} is ${cause}`,
    },
  );
}
