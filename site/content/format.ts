const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const NUMBER = new Intl.NumberFormat("en-GB");

/** "3 Mar 2026". */
export function formatDate(iso: string): string {
  const time = Date.parse(iso);
  return Number.isNaN(time) ? iso : DATE.format(time);
}

export const formatNumber = (count: number) => NUMBER.format(count);

/** At most `length` characters, cut between words where there are any. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/[\s,;:.]+\S{0,30}$|[\ud800-\udbff]$/, "")}…`;
}

const MAX_LEDE = 260;

/** A long description as its first sentence, to be set large, and the rest, which is mostly for agents. */
export function splitLede(description: string): [lede: string, rest: string] {
  if (description.length <= MAX_LEDE) return [description, ""];
  const [lede = ""] = /^.{30,}?([.!?]["”)]?(?=\s+\p{Lu})|。)/su.exec(description.slice(0, 2 * MAX_LEDE)) ?? [];
  return [lede, description.slice(lede.length).trim()];
}
