import { resolve } from "node:path";
import type { Config } from "../../schema/config.ts";
import { CONFIG_FILE } from "../../schema/names.ts";
import { keepFromChildren } from "../base/child-environment.ts";
import { parsePageUrl } from "../base/forge-url.ts";
import { isUrl } from "../base/repository-url.ts";
import type { Narrowing } from "../model/publishing/narrow-source.ts";
import { SourceListError } from "../model/publishing/restricted-sources.ts";
import { defaultScope } from "../model/scope.ts";
import { withoutTokenEnv } from "./named-sources.ts";
import { withHome } from "./parse-spec.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "./source.ts";

export type ScopedSpec = SourceSpec & Narrowing;
type ListedSource = Config["sources"][number];

/**
 * The sources after the first: those that its config names, if it is a local one, and then the operator's.
 * The folder that a command happens to run in may be anyone's, so only a named config's `tokenEnv` is sent.
 */
export function additionalSources(
  first: Pick<OpenSource, "config" | "folder"> & { isNamed: boolean },
  named: readonly SourceSpec[],
  options: OpenOptions,
): ScopedSpec[] {
  const { config, folder, isNamed } = first;
  if (folder === undefined) warnOfIgnoredSources(config, options);
  const configured =
    folder === undefined
      ? []
      : (config?.sources ?? []).map((entry) => ({
          ...(isNamed ? specOf(entry, folder) : withoutTokenEnv(specOf(entry, folder))),
          include: entry.include,
          exclude: entry.exclude,
        }));
  const specs = [...configured, ...named].map((spec) => {
    const scope = spec.scope ?? defaultScope(spec.location);
    return { ...spec, scope, removed: Object.keys(config?.removed ?? {}).filter((id) => id.startsWith(`${scope}/`)) };
  });
  const twice = specs.find(({ scope }, index) => specs.findIndex((other) => other.scope === scope) !== index);
  if (twice) {
    const hint = `Give one its own, as "scope" in ${CONFIG_FILE} or as scope=SOURCE on the command line.`;
    throw new SourceListError(`Two sources have the scope "${twice.scope}".`, hint);
  }
  return specs;
}

export function warnOfIgnoredSources(config: Config | undefined, { onWarning }: OpenOptions): void {
  if (!config?.sources.length) return;
  onWarning?.(
    `The "sources" in a remote or additional source's ${CONFIG_FILE} are ignored. ` +
      "Name them yourself, or use that catalog's manifest.json, which includes them.",
  );
}

function specOf(entry: ListedSource, folder: string): SourceSpec {
  const { scope, tokenEnv, groups } = entry;
  if (/^SKILLQUAY_((SOURCE|AUTH)_TOKEN|LINK_SECRET)$/i.test(tokenEnv ?? "")) {
    const problem = `${tokenEnv} is not sent to an additional source.`;
    throw new SourceListError(problem, `Give "tokenEnv" a variable of its own.`);
  }
  const token = (tokenEnv && process.env[tokenEnv]?.trim()) || undefined;
  // Now, since a source that only a lock file vouches for is opened without its token.
  if (token) keepFromChildren(token);
  const tokenAdvice = tokenEnv && `set ${tokenEnv}, which its tokenEnv names`;
  return { ...locationOf(entry, folder), scope, token, tokenEnv, tokenAdvice, groups, isListed: true };
}

export function locationOf(
  { source, ref, path }: Pick<ListedSource, "source" | "ref" | "path">,
  folder: string,
): SourceSpec {
  const location = isUrl(source) ? source : resolve(folder, withHome(source));
  const page = parsePageUrl(source);
  return { location, ...page, ref: ref ?? page?.ref, path: path ?? page?.path };
}
