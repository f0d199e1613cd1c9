import { readFileSync } from "node:fs";
import * as z from "zod";

const labelledSchema = z.object({ query: z.string(), relevant: z.array(z.string()).min(1) });
export type Labelled = z.infer<typeof labelledSchema>;

export const DEPTH = 10;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const gain = (hits: boolean[]) => sum(hits.map((hit, index) => (hit ? 1 / Math.log2(index + 2) : 0)));

export function readLabelled(file: string): Labelled[] {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => labelledSchema.parse(JSON.parse(line)));
}

/** Mean nDCG, Hit@1 and recall. `search` gives the first `DEPTH` ids. */
export async function qualityOf(queries: Labelled[], search: (query: string) => string[] | Promise<string[]>) {
  const judged: number[][] = [];
  for (const { query, relevant } of queries) {
    const hits = (await search(query)).map((id) => relevant.includes(id));
    const ideal = relevant.slice(0, DEPTH).map(() => true);
    judged.push([gain(hits) / gain(ideal), hits[0] ? 1 : 0, hits.filter(Boolean).length / relevant.length]);
  }
  return [0, 1, 2].map((metric) => sum(judged.map((scores) => scores[metric] ?? 0)) / queries.length);
}
