import type { Manifest, Release, Skill, Unavailable } from "../../schema/manifest.ts";
import { nameOf, splitReference } from "../../schema/names.ts";
import { getOrAdd } from "../base/collections.ts";
import { didYouMean } from "../base/did-you-mean.ts";
import { ContentError, UserError } from "../base/errors.ts";
import { isWithin } from "../base/paths.ts";
import { oneLine, shortenForMessage } from "../base/text.ts";
import { matchesDigest } from "./pins.ts";
import { splitPluginReference } from "./plugins/plugins.ts";
import { isInRange, isSameLabel, selects, toSemver } from "./versions.ts";

type Listing = Pick<Manifest, "skills" | "unavailable" | "sources" | "plugins">;

/** Turns what a person or an agent typed into a skill, or into the reason why it is not one. */
export class SkillResolver {
  readonly #manifest: Listing;
  readonly #byId: Map<string, Skill>;
  #index: Index | undefined;

  constructor(manifest: Listing) {
    this.#manifest = manifest;
    this.#byId = new Map(manifest.skills.map((skill) => [skill.id, skill]));
  }

  get(id: string): Skill | undefined {
    return this.#byId.get(id);
  }

  /** The present skill that has this id or once had it, or else the only one whose id ends with this name. */
  find(id: string): Skill | undefined {
    const exact = this.#byId.get(id);
    if (exact) return exact;
    this.#index ??= indexOf(this.#manifest);
    const inPlugin = splitPluginReference(id, this.#manifest.plugins);
    const namesakes = this.#index.byName.get(nameOf(inPlugin?.name ?? id)) ?? [];
    const only = (found: Named[]) =>
      new Set(found.map((each) => each.id)).size === 1 ? this.get(found[0]?.id ?? "") : undefined;
    const served = namesakes.filter((each) => this.#byId.get(each.id) === each);
    if (inPlugin) {
      const members = served.filter((each) =>
        inPlugin.plugins.some((plugin) => this.#index?.members.get(plugin)?.has(each.id)),
      );
      const named = members.filter((each) => nameOf(each.id) === inPlugin.name);
      return only(named.length > 0 ? named : members);
    }
    const renamed = served.find(({ formerIds }) => formerIds?.includes(id));
    // A skill that is not served still counts, so that its name never comes to mean another skill.
    return only(renamed ? [renamed] : namesakes.filter((other) => hasName(other, id)));
  }

  resolve(reference: string): Skill {
    const { id, version } = splitReference(reference);
    // People call a skill as their agent does: `/tdd`, or `$tdd` in Codex.
    const skill = this.#present(id.toLowerCase().replace(/^[/$]/, ""));
    return version === undefined || version === "latest" ? skill : this.#atVersion(skill, version);
  }

  #present(typed: string): Skill {
    const skill = this.find(typed);
    if (skill) return skill;
    const inPlugin = splitPluginReference(typed, this.#manifest.plugins);
    const id = inPlugin?.name ?? typed;
    const { skills, unavailable } = this.#manifest;
    const namesakes = skills.filter((other) => nameOf(other.id) === nameOf(id)).map((other) => other.id);
    const named = unavailable.filter((entry) => hasName(entry, id));
    const absent =
      named.find((entry) => inPlugin?.plugins.some(({ path }) => isWithin(entry.path ?? "", path))) ??
      named.find((entry) => entry.id === id) ??
      named.find(({ formerIds }) => formerIds?.includes(id)) ??
      (namesakes.length === 0 && named[0]);
    if (absent) throw new UserError(explainUnavailable(absent));
    // A plugin is not listed when none of its skills is served.
    const inFolder = unavailable.find(({ path = "", version }) => !version && `/${path}`.includes(`/${id}/skills/`));
    const hint =
      namesakes.length > 0 ? `Use a full id: ${namesakes.join(", ")}.` : inFolder && explainUnavailable(inFolder);
    const problem = `No skill has the id "${shortenForMessage(typed)}".`;
    throw new UserError(problem, hint ?? didYouMean(id, this.#byId.keys()) ?? "Search the catalog to find its id.");
  }

  #atVersion(skill: Skill, wanted: string): Skill {
    const releases = releasesOf(skill);
    const isDigest = wanted.startsWith("sha256:");
    const exact = isDigest
      ? releases.find((release) => matchesDigest(release, wanted))
      : (releases.find(({ version }) => version === wanted) ??
        releases.find(({ version }) => isSameLabel(version, wanted)));
    if (exact) return exact;

    // Before ranges, or asking for a withdrawn 1.2 would quietly give 1.2.1.
    const absent = this.#manifest.unavailable.find((entry) => entry.id === skill.id && isAbout(entry, wanted));
    const labels = releases.flatMap(({ version }) => (version === undefined ? [] : [oneLine(version)]));
    const available = labels.length > 0 ? `Its versions: ${labels.join(", ")}.` : "It has no version label.";
    if (absent) throw new UserError(explainUnavailable(absent), available);
    // A ContentError, since a server that is behind its source may find the content once it has refreshed.
    const gone = `${skill.id} has changed: its content ${shortenForMessage(wanted)} is gone.`;
    if (isDigest) throw new ContentError(gone, `Load ${skill.id} again from the start.`);

    const [highest] = releases
      .filter((release) => isInRange(release, wanted))
      .sort((a, b) => toSemver(b.version ?? "")?.compare(toSemver(a.version ?? "") ?? "") ?? 0);
    if (highest) return highest;
    const withdrawn = this.#manifest.unavailable.find(
      ({ id, version }) =>
        id === skill.id && version && (selects(version, { version: wanted }) || selects(wanted, { version })),
    );
    if (withdrawn) throw new UserError(explainUnavailable(withdrawn), available);
    const hasHistory = this.#manifest.sources.find(({ scope }) => scope === skill.scope)?.history;
    throw new UserError(
      `${skill.id} has no version "${shortenForMessage(wanted)}".`,
      hasHistory
        ? available
        : `${available} Past versions are published only when skillquay.yaml sets "history" (all, or a commit); ` +
            "with a git source or a checkout you can also pass --history all.",
    );
  }
}

type Named = Pick<Skill, "id" | "formerIds">;
type Index = ReturnType<typeof indexOf>;

/** The skills, served or not, that have or had each name, and the ids in each plugin. */
function indexOf({ skills, unavailable, plugins = [] }: Listing) {
  const byName = new Map<string, Named[]>();
  for (const entry of [...skills, ...unavailable]) {
    for (const name of new Set(idsOf(entry).map(nameOf))) getOrAdd(byName, name, () => []).push(entry);
  }
  return { byName, members: new Map(plugins.map((plugin) => [plugin, new Set(plugin.skills)])) };
}

export const idsOf = ({ id, formerIds = [] }: Named) => [id, ...formerIds];

function hasName({ id, formerIds }: Named, name: string): boolean {
  return id === name || id.endsWith(`/${name}`) || Boolean(formerIds?.includes(name));
}

/** A present skill, and then itself at each past release, newest first. */
export function releasesOf(present: Skill): Skill[] {
  return [present, ...(present.releases ?? []).map((release) => atRelease(present, release))];
}

/** The skill as it was at a past release. Only what names it and dates it comes from the present one. */
export function atRelease(skill: Skill, release: Release): Skill {
  const { id, scope, created, uid, formerIds, deprecated, releases } = skill;
  // The lock knows the commit of the present copy alone.
  const upstream = skill.upstream && { source: skill.upstream.source };
  // An older manifest does not describe its past releases, and a skill is safer called by hand than not.
  const manualOnly = release.tags ? release.manualOnly : skill.manualOnly;
  const tags = release.tags ?? [];
  return { id, scope, created, uid, upstream, formerIds, deprecated, releases, ...release, tags, manualOnly };
}

/** Whether an entry is for exactly this version or digest. */
function isAbout({ version, digest }: Unavailable, wanted: string): boolean {
  if (!wanted.startsWith("sha256:")) return isSameLabel(version, wanted);
  return selects(wanted, { digest }) || (version !== undefined && selects(version, { digest: wanted }));
}

const CAUSES: Record<Unavailable["cause"], string> = {
  withheld: "is withheld",
  unreadable: "cannot be read",
  removed: "was removed",
  withdrawn: "was withdrawn",
};

export function explainUnavailable({ id, version, cause, reason }: Unavailable): string {
  return oneLine(`${version ? `${id}@${version}` : id} ${CAUSES[cause]}: ${reason.replace(/\.?$/, ".")}`);
}
