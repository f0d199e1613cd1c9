import type { Memo } from "../../catalog/cache/memo.ts";
import type { Targets } from "./links.ts";
import { type Rendered, renderMarkdown } from "./render.ts";

type Lookup = [kind: keyof Targets, path: string, answer: string | undefined];

/**
 * `renderMarkdown`, remembered between builds. `key` must identify the source. The HTML also depends on where the
 * document's links lead, so it is reused only if each of them still leads to the same place.
 */
export async function cachedMarkdown(
  memo: Memo,
  key: unknown,
  source: () => string,
  targets: Targets,
): Promise<Rendered> {
  function render() {
    const lookups: Lookup[] = [];
    const recording = (kind: keyof Targets) => (path: string) => {
      const answer = targets[kind](path);
      lookups.push([kind, path, answer]);
      return answer;
    };
    const recorded = { link: recording("link"), image: recording("image"), mention: recording("mention") };
    return { rendered: renderMarkdown(source(), recorded), lookups };
  }
  // A plain page may be the result of a time limit, which another run might not reach.
  const isReusable = ({ rendered, lookups }: ReturnType<typeof render>) =>
    !rendered.plain && lookups.every(([kind, path, answer]) => targets[kind](path) === answer);
  return (await memo.get(["markdown", key], render, isReusable)).rendered;
}
