import { type Pinnable, pinOf } from "../catalog/model/pins.ts";
import type { UsageEvent } from "../schema/usage-log.ts";

type Load = Extract<UsageEvent, { event: "load" }>;

export function loadEvent(
  id: string,
  release: Pinnable & { digest: string; version?: string },
  via: Load["via"],
): Load {
  const { version, digest, shared } = release;
  return { event: "load", id, version, digest, pin: shared && pinOf(release), via };
}
