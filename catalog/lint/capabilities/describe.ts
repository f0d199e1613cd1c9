import { oneLine } from "../../base/text.ts";
import type { Gain } from "./kinds.ts";

/** Commands get a line each. Names and paths share one. */
export function hasLineEach({ what }: Gain): boolean {
  return ["hooks", "servers", "tasks", "agents", "invocation"].includes(what);
}

/** As lines of plain text, such as `scripts: a.sh, b.sh`. */
export function describeGains(gains: readonly Gain[]): string[] {
  return gains.flatMap((gain) => {
    const lines = hasLineEach(gain) ? gain.items : [gain.items.join(", ")];
    return lines.map((line) => oneLine(`${gain.what}: ${line}`));
  });
}
