import { someOf } from "../../../base/text.ts";

const SUFFIXES = ["th", "st", "nd", "rd"];

export function ordinal(rank: number): string {
  const isTeen = Math.floor(rank / 10) % 10 === 1;
  return `${rank}${(!isTeen && SUFFIXES[rank % 10]) || "th"}`;
}

export function behind(ids: readonly string[]): string {
  return ids.length > 0 ? `, behind ${someOf(ids)}` : "";
}
