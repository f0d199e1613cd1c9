const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** "3 Mar 2026". */
export function formatDate(iso: string): string {
  const time = Date.parse(iso);
  return Number.isNaN(time) ? iso : DATE.format(time);
}

const MAX_LEDE = 260;

/** A long description as its first sentence, to be set large, and the rest, which is mostly for agents. */
export function splitLede(description: string): [lede: string, rest: string] {
  if (description.length <= MAX_LEDE) return [description, ""];
  const [lede = ""] = /^.{30,}?([.!?]["”)]?(?=\s+\p{Lu})|。)/su.exec(description.slice(0, 2 * MAX_LEDE)) ?? [];
  return [lede, description.slice(lede.length).trim()];
}
