import { describeError, UserError } from "../../base/errors.ts";
import { entryName } from "../../cache/entries.ts";
import { checkedAt, forgetLastGood, type LastGood, readLastGood, writeLastGood } from "../../cache/last-good.ts";
import { isEmpty, mustBeFresh, type OpenOptions, type OpenSource, type SourceSpec } from "../source.ts";
import { AccessDeniedError, urlDigestOf } from "./credentials.ts";
import { defaultRetryPolicy, quickRetryPolicy, type RetryPolicy } from "./retry-policy.ts";

/** A source on another machine. `State` is plain data that names one version of it. */
export interface Remote<State> {
  /** Without credentials. */
  location: string;
  /** Finds the present state, and brings what is new into the cache. */
  update(last: State | undefined, retryPolicy: RetryPolicy): Promise<State>;
  open(state: State, retryPolicy: RetryPolicy): Promise<OpenSource>;
}

interface Opened<State> {
  lastGood: LastGood<State>;
  source: OpenSource;
}

/** The source as it is now or, when that cannot be had or is broken, as it last was, marked stale. */
export async function openRemote<State>(
  remote: Remote<State>,
  spec: SourceSpec,
  options: OpenOptions,
): Promise<OpenSource> {
  const { following, offline, onWarning } = options;
  const name = {
    location: remote.location,
    urlDigest: urlDigestOf(spec, remote.location),
    ref: spec.ref,
    path: spec.path,
  };
  const key = JSON.stringify([name, spec.scope]);
  const inService = following?.opened.get(key) as Opened<State> | undefined;
  if (inService && following?.foldersOnly) return inService.source;
  function keep(opened: Opened<State>): OpenSource {
    following?.opened.set(key, opened);
    return opened.source;
  }

  const mayBeStale = !mustBeFresh(options);
  const lastGood = inService?.lastGood ?? readLastGood<State>(name);
  const retryPolicy = {
    ...(lastGood && !inService && mayBeStale ? quickRetryPolicy(options) : defaultRetryPolicy()),
    signal: following?.signal,
  };
  const openCached = ({ state }: LastGood<State>) => remote.open(state, { ...retryPolicy, offline: true });
  if (offline && lastGood) return openCached(lastGood);
  if (offline) throw new UserError(`${remote.location} is not in the cache; list it once without --cached.`);

  const asked = { ...name, askedAt: Date.now(), tokenDigest: entryName([name.urlDigest, spec.token]) };
  try {
    const onProgress = inService ? undefined : options.onProgress;
    onProgress?.("Fetching", 0, 1);
    const state = await remote.update(lastGood?.state, retryPolicy).finally(() => onProgress?.("Fetching", 1, 1));
    const isUnchanged = inService && JSON.stringify(state) === JSON.stringify(inService.lastGood.state);
    const source = isUnchanged ? { ...inService.source, stale: undefined } : await remote.open(state, retryPolicy);
    if (!isEmpty(source)) {
      writeLastGood({ ...asked, state });
      return keep({ source, lastGood: { ...asked, state } });
    }
    if (!lastGood || !mayBeStale) return source;
    throw new UserError("Its newest version has no skill that can be read.");
  } catch (error) {
    // Once access is revoked the cache must not stand in for it, now or in a later outage. A running server stays up.
    if (error instanceof AccessDeniedError) forgetLastGood(asked);
    if (!lastGood || !mayBeStale || (error instanceof AccessDeniedError && !inService)) throw error;
    const source = inService?.source ?? (await openCached(lastGood).catch(() => undefined));
    if (!source) throw error;
    const stale = `Using the cached copy of ${remote.location} from ${checkedAt(lastGood)}: ${describeError(error)}`;
    onWarning?.(stale);
    return keep({ source: { ...source, stale }, lastGood });
  }
}
