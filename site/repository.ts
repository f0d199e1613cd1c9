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
  commit(hash: string): string;
  /** `path` is relative to the source. */
  view(path: string): string;
  edit(skill: Skill): string;
  newIssue(title: string): string | undefined;
}

export function repositoryOf(manifest: Manifest, scope?: string): Repository | undefined {
  const source = manifest.sources.find((candidate) => candidate.scope === scope);
  const isFirst = scope === undefined;
  const remote = (isFirst ? manifest.repository : undefined) ?? source?.repository ?? "";
  const url = webUrlOf(remote);
  if (!url) return undefined;
  const forge = forgeOf(url) ?? GITHUB;
  const page = (...parts: string[]) => `${url}/${parts.join("/").split("/").map(encodeURIComponent).join("/")}`;
  const inRepository = (path: string) => posix.join(source?.path ?? "", path);
  const view = (path: string) => page(forge.view, source?.commit ?? "HEAD", inRepository(path));
  return {
    url,
    remote,
    commit: (hash) => page(forge.commit, hash),
    view,
    edit({ path, entry }) {
      if (/\.(zip|skill)$/i.test(path)) return view(path);
      // The config names the first source's branch alone.
      return isFirst
        ? page(forge.edit, manifest.branch ?? "main", inRepository(joinPath(path, entry)))
        : view(joinPath(path, entry));
    },
    newIssue: (title) => forge.newIssue && `${url}/${forge.newIssue}${encodeURIComponent(title.toWellFormed())}`,
  };
}
