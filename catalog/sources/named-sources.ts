// The sources that the user named, and which of them get a token. One goes only to the origin that it was given for.
import { UsageError } from "../base/errors.ts";
import { isUrl, webOriginOf } from "../base/repository-url.ts";
import { parseSpec } from "./parse-spec.ts";
import { recordedOriginsOf } from "./remote/token-origin.ts";
import type { SourceSpec } from "./source.ts";

/** The sources that the operator named, with the token. `--ref` is the first one's. */
export function namedSources(locations: readonly string[] = [], { ref }: { ref?: string } = {}): SourceSpec[] {
  const usual = process.env.SKILLQUAY_SOURCE;
  const [first = usual ? parseSpec(usual) : { location: ".", isDefault: true }, ...others] = locations.map(parseSpec);
  if (first.scope) throw new UsageError(`The first source has no scope: drop "${first.scope}=", or name it later.`);
  return withSourceToken([{ ...first, ref: ref ?? first.ref }, ...others]);
}

/** SKILLQUAY_SOURCE, if it is a URL. */
export function usualRemoteSource(): string | undefined {
  const typed = process.env.SKILLQUAY_SOURCE?.trim();
  const location = typed && parseSpec(typed).location;
  return location && isUrl(location) ? location : undefined;
}

export function sourceToken(): string | undefined {
  const token = process.env.SKILLQUAY_SOURCE_TOKEN?.trim();
  // An agent may pass on its own placeholder for a setting that was left empty.
  return token && !/^\$\{.*\}$/.test(token) ? token : undefined;
}

/** The token's origin is that of a remote SKILLQUAY_SOURCE, else the one that `connect` recorded, else the first source's. */
function withSourceToken(sources: readonly SourceSpec[]): SourceSpec[] {
  const token = sourceToken();
  if (!token) return [...sources];
  const usual = usualRemoteSource();
  const recorded = usual ? "" : recordedOriginsOf(token).join(" or ");
  // Several recorded origins match no source, since the token could be any one's.
  const origin = recorded || webOriginOf(usual ?? sources[0]?.location ?? "");
  const tokenAdvice = usual
    ? "SKILLQUAY_SOURCE_TOKEN goes only to the origin of SKILLQUAY_SOURCE, so set both for this source"
    : recorded
      ? `SKILLQUAY_SOURCE_TOKEN was connected for ${recorded}, so set SKILLQUAY_SOURCE to send it to this source`
      : "SKILLQUAY_SOURCE_TOKEN goes only to the origin of the first source, so list this one in a config, with tokenEnv";
  return sources.map((spec) =>
    origin && webOriginOf(spec.location) === origin ? { ...spec, token } : { ...spec, tokenAdvice },
  );
}

/** For a source from a config that the user did not choose. Anyone who can edit it could name any variable and host. */
export function withoutTokenEnv(spec: SourceSpec): SourceSpec {
  const tokenAdvice = 'the variable in its tokenEnv is sent only when you name the config\'s folder, such as "."';
  return spec.token ? { ...spec, token: undefined, tokenAdvice } : spec;
}
