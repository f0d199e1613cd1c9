import { resolve } from "node:path";
import { CONFIG_FILE, type Config } from "../../schema/config.ts";
import { keepFromChildren } from "../base/child-environment.ts";
import { UserError } from "../base/errors.ts";
import { parsePageUrl } from "../base/page-url.ts";
import { isUrl } from "../base/repository-url.ts";
import { defaultScope } from "../model/scope.ts";
import { withHome } from "./parse-spec.ts";
import type { OpenOptions, OpenSource, SourceSpec } from "./source.ts";

export type ScopedSpec = SourceSpec & { scope: string };

/** The sources after the first: those that its config names, if it is a local one, and then the operator's. */
export function additionalSources(first: OpenSource, named: readonly SourceSpec[], options: OpenOptions): ScopedSpec[] {
  const { config, folder } = first;
  if (folder === undefined) warnOfIgnoredSources(config, options);
  const configured = folder === undefined ? [] : (config?.sources ?? []).map((entry) => specOf(entry, folder));
  const specs = [...configured, ...named].map((spec) => ({
    ...spec,
    scope: spec.scope ?? defaultScope(spec.location),
  }));
  const twice = specs.find(({ scope }, index) => specs.findIndex((other) => other.scope === scope) !== index);
  if (twice) {
    const hint = `Give one its own, as "scope" in ${CONFIG_FILE} or as scope=SOURCE on the command line.`;
    throw new UserError(`Two sources have the scope "${twice.scope}".`, hint);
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

function specOf({ source, scope, ref, path, tokenEnv }: Config["sources"][number], folder: string): SourceSpec {
  const location = isUrl(source) ? source : resolve(folder, withHome(source));
  if (/^SKILLQUAY_(SOURCE|AUTH)_TOKEN$/i.test(tokenEnv ?? "")) {
    throw new UserError(`${tokenEnv} is not sent to an additional source.`, `Give "tokenEnv" a variable of its own.`);
  }
  const token = (tokenEnv && process.env[tokenEnv]?.trim()) || undefined;
  // Now, since a source that only a lock file vouches for is opened without its token.
  if (token) keepFromChildren(token);
  const tokenAdvice = tokenEnv && `set ${tokenEnv}, which its tokenEnv names`;
  const page = parsePageUrl(source);
  return {
    location,
    ...page,
    scope,
    ref: ref ?? page?.ref,
    path: path ?? page?.path,
    token,
    tokenAdvice,
    isListed: true,
  };
}
