import { posix } from "node:path";
import { forgeOf, GITHUB } from "../catalog/base/forges.ts";
import { joinPath } from "../catalog/base/paths.ts";
import { webUrlOf } from "../catalog/base/repository-url.ts";
import type { Manifest, Skill } from "../schema/manifest.ts";

/** The web pages of one source's repository. */
export interface Repository {
  url: string;
  /** What to clone. */
  remote: string;
  /** Unknown for a folder outside git, and in an older manifest. */
  branch: string | undefined;
  commit(hash: string): string;
  /** `path` is relative to the source. */
  view(path: string, commit?: string): string;
  edit(skill: Skill): string;
  newIssue(title: string): string | undefined;
}

export function repositoryOf(manifest: Manifest, scope?: string): Repository | undefined {
  const source = manifest.sources.find((candidate) => candidate.scope === scope);
  const config = scope === undefined ? manifest : undefined;
  const remote = config?.repository ?? source?.repository ?? "";
  const branch = config?.branch ?? source?.branch;
  const url = webUrlOf(remote);
  if (!url) return undefined;
  const forge = forgeOf(url) ?? GITHUB;
  const page = (...parts: string[]) => `${url}/${parts.join("/").split("/").map(encodeURIComponent).join("/")}`;
  const inRepository = (path: string) => posix.join(source?.path ?? "", path);
  const view = (path: string, commit = source?.commit) => page(forge.view, commit ?? "HEAD", inRepository(path));
  return {
    url,
    remote,
    branch,
    commit: (hash) => page(forge.commit, hash),
    view,
    edit({ path, entry }) {
      if (/\.(zip|skill)$/i.test(path)) return view(path);
      return page(forge.edit, branch ?? "main", inRepository(joinPath(path, entry)));
    },
    newIssue: (title) => forge.newIssue && `${url}/${forge.newIssue}${encodeURIComponent(title.toWellFormed())}`,
  };
}

/** The page of a vendored copy's original: its folder at the copied commit, or else the catalog that offered it. */
export function originOf({ source, commit, path = "" }: NonNullable<Skill["upstream"]>) {
  const home = webUrlOf(source)?.replace(/\/manifest\.json$/, "");
  if (!home) return undefined;
  const parts = commit ? [(forgeOf(home) ?? GITHUB).view, commit, path].join("/").split("/") : [];
  return { name: home.replace(/^https?:\/\//, ""), url: [home, ...parts.map(encodeURIComponent)].join("/"), commit };
}
